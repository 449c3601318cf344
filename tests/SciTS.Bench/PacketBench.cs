using System.Globalization;

namespace SciTS.Bench;

/// <summary>The DAQ receiver's packet library: its checksum, and AF_XDP against recvmmsg on a veth pair. Needs root.</summary>
internal static class PacketBench
{
    private const string Baseline = "socket";
    private const int CostRounds = 5;
    private const int SearchRounds = 3;
    private const int Bisections = 4;
    private const int TrialMilliseconds = 500;

    private static readonly string[] Modes = [Baseline, "native-copy", "generic"];

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        await ChecksumAsync(scoreboard);
        foreach (int payload in (int[])[64, 3392])
        {
            await CostAsync(scoreboard, payload);
            await LosslessRateAsync(payload);
        }
    }

    private static async Task ChecksumAsync(Scoreboard scoreboard)
    {
        string[] lines = await OutputOfAsync("scits-bench-checksum");
        foreach (var kernel in lines.Select(line => line.Split(' ', 2)).GroupBy(words => words[0], words => Numbers(words[1])))
        {
            scoreboard.AtLeast(
                3,
                $"checksum of 3392 B: {kernel.Key} speed / scalar",
                Scoreboard.Median(kernel.Select(round => round[0] / round[1])),
                $"{Scoreboard.Median(kernel.Select(round => round[1])):0} ns "
                + $"against {Scoreboard.Median(kernel.Select(round => round[0])):0} ns");
        }
    }

    private static async Task CostAsync(Scoreboard scoreboard, int payload)
    {
        ILookup<string, Trial> trials = await InterleaveAsync(CostRounds, mode => TryAsync(mode, payload, rate: 0));
        foreach (string mode in Modes.Where(mode => mode != Baseline))
        {
            scoreboard.AtMost(0.5, $"{payload} B, {mode}: worker's CPU / recvmmsg's", Ratio(trial => trial.WorkerCost),
                $"{Both(trial => trial.WorkerCost)} ns a packet; "
                + $"both ends {Ratio(trial => trial.TotalCost):0.00}, {Both(trial => trial.TotalCost)} ns");

            double Ratio(Func<Trial, double> cost) =>
                Scoreboard.Median(trials[mode].Zip(trials[Baseline], (xdp, socket) => cost(xdp) / cost(socket)));
            string Both(Func<Trial, double> cost) =>
                $"{Scoreboard.Median(trials[mode].Select(cost)):0} / {Scoreboard.Median(trials[Baseline].Select(cost)):0}";
        }
    }

    private static async Task LosslessRateAsync(int payload)
    {
        var searches = await InterleaveAsync(SearchRounds, mode => SearchAsync(mode, payload));
        foreach (IGrouping<string, (double Rate, bool SenderIsLimit)> mode in searches)
        {
            int limited = mode.Count(search => search.SenderIsLimit);
            Console.WriteLine($"{$"{payload} B, {mode.Key}: lossless kpackets/s",-52} "
                + $"{Scoreboard.Median(mode.Select(search => search.Rate)) / 1000,9:0}  "
                + $"the sender was the limit in {limited} of {SearchRounds} searches");
        }
    }

    private static async Task<(double Rate, bool SenderIsLimit)> SearchAsync(string mode, int payload)
    {
        Trial flatOut = await TryAsync(mode, payload, rate: 0);
        if (flatOut.Lossless)
        {
            return (flatOut.Rate, true);
        }

        double low = 0, high = flatOut.Rate, best = 0;
        for (int step = 0; step < Bisections; step++)
        {
            double rate = (low + high) / 2;
            Trial trial = await TryAsync(mode, payload, rate);
            (low, high, best) = trial.Lossless ? (rate, high, Math.Max(best, trial.Rate)) : (low, rate, best);
        }

        return (best, false);
    }

    private static async Task<ILookup<string, T>> InterleaveAsync<T>(int rounds, Func<string, Task<T>> measure)
    {
        var results = new List<(string Mode, T Result)>();
        foreach (string mode in Enumerable.Repeat(Modes, rounds).SelectMany(round => round))
        {
            results.Add((mode, await measure(mode)));
        }

        return results.ToLookup(result => result.Mode, result => result.Result);
    }

    private static async Task<Trial> TryAsync(string mode, int payload, double rate)
    {
        double[] figures =
            Numbers((await OutputOfAsync("scits-bench-link", mode, $"{payload}", $"{rate:0}", $"{TrialMilliseconds}"))[0]);
        return new Trial(figures[0], figures[1], figures[2], figures[3], figures[4]);
    }

    private static async Task<string[]> OutputOfAsync(string program, params string[] arguments)
    {
        using var child = new ChildProcess(Repository.PathOf($"build/bin/{program}"), arguments);
        Finished finished = (await child.FinishAsync()).Expect(0);
        Console.Error.Write(finished.Errors);
        return finished.Output.Split('\n', StringSplitOptions.RemoveEmptyEntries);
    }

    private static double[] Numbers(string line) =>
        [.. line.Split(' ').Select(word => double.Parse(word, CultureInfo.InvariantCulture))];

    private sealed record Trial(double Sent, double Received, double Nanoseconds, double WorkerCpu, double ProcessCpu)
    {
        public bool Lossless => Received == Sent;

        public double Rate => Sent / Nanoseconds * 1e9;

        public double WorkerCost => WorkerCpu / Received;

        public double TotalCost => WorkerCost + ((ProcessCpu - WorkerCpu) / Sent);
    }
}
