using System.Globalization;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace SciTS.Bench;

/// <summary>The readout buffer over loopback, against the ROBIN's goal: 100 kHz with 23% of 1 kB fragments requested.</summary>
internal static partial class ReadoutBench
{
    private const int GoalHz = 100_000;
    private const int SustainedSeconds = 10;
    private const int Rounds = 3;

    private static string Program => NativePrograms.PathOf("scits-readout");

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        await SustainAsync(scoreboard);
        await MaximumAsync(scoreboard);
    }

    private static async Task SustainAsync(Scoreboard scoreboard)
    {
        using var buffer = new ChildProcess(Program,
            [
                "buffer", "--port", "0", "--no-opcua", "--fragment-size", "1K",
                "--rate", $"{GoalHz}", "--events", $"{GoalHz * SustainedSeconds}",
            ]);
        await buffer.SaysAsync("READY");
        using var requester =
            new ChildProcess(Program, ["request", "--port", Port().Match(buffer.Errors).Value, "--percent", "23"]);
        JsonNode requested = await ReportOfAsync(requester), served = await ReportOfAsync(buffer);

        double rate = (double)served["triggers"]! / (double)served["seconds"]!;
        scoreboard.AtLeast(0.995, "readout: level-1 rate taken in / 100 kHz offered", rate / GoalHz,
            $"{requested["requests"]} bundles checked, {requested["retries"]} retries");
        scoreboard.AtMost(
            0, $"readout: seconds of back-pressure in {SustainedSeconds}", (double)served["back_pressure_seconds"]!);
    }

    private static async Task MaximumAsync(Scoreboard scoreboard)
    {
        var rounds = new List<Maximum>();
        for (int round = 0; round < Rounds; round++)
        {
            rounds.Add(await SweepAsync());
        }

        double Median(Func<Maximum, double> figure) => Scoreboard.Median(rounds.Select(figure));
        scoreboard.AtLeast(GoalHz / 1000.0, "readout: highest level-1 rate, kHz", Median(round => round.Kilohertz),
            $"{Median(round => round.Megabytes):0} MB/s; "
            + $"{Median(round => round.Kilohertz / round.UnbundledKilohertz):0.0} times the unbundled rate");
    }

    private static async Task<Maximum> SweepAsync()
    {
        using var folder = new TempFolder();
        using var sweep = new ChildProcess(
            Program, ["sweep", "--sizes", "1024", "--percents", "23", "--duration", "0.7", "--out", folder.Path]);
        (await sweep.FinishAsync()).Expect(0);
        string[] lines = await File.ReadAllLinesAsync(Path.Combine(folder.Path, "figure2.csv"));
        double[] row = Array.ConvertAll(lines[1].Split(','), cell => double.Parse(cell, CultureInfo.InvariantCulture));
        return new Maximum(row[1], row[2], row[3]);
    }

    private static async Task<JsonNode> ReportOfAsync(ChildProcess child) =>
        JsonNode.Parse((await child.FinishAsync()).Expect(0).Output)!;

    [GeneratedRegex(@"(?<=UDP port )\d+")]
    private static partial Regex Port();

    private sealed record Maximum(double Kilohertz, double UnbundledKilohertz, double Megabytes);
}
