using System.Globalization;

namespace SciTS.Bench;

/// <summary>The receiver's histogram fill against plain atomic increments on ordinary pages.</summary>
internal static class HistogramBench
{
    public static async Task RunAsync(Scoreboard scoreboard)
    {
        using var bench = new ChildProcess(NativePrograms.PathOf("scits-bench-histogram"), []);
        double[][] rounds = [.. (await bench.FinishAsync()).Expect(0).Output.Split('\n', StringSplitOptions.RemoveEmptyEntries)
            .Select(line => Array.ConvertAll(line.Split(' '), rate => double.Parse(rate, CultureInfo.InvariantCulture)))];

        double Rate(int column) => Scoreboard.Median(rounds.Select(round => round[column]));
        foreach ((int column, string who) in new[] { (1, "one of several workers"), (2, "a lone worker") })
        {
            double ratio = Scoreboard.Median(rounds.Select(round => round[column] / round[0]));
            scoreboard.AtLeast(2.5, $"histogram: {who} / plain fill", ratio, $"{Rate(column):0} / {Rate(0):0} million events/s");
        }
    }
}
