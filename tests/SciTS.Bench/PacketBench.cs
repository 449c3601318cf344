using System.Globalization;
using System.Text.Json.Nodes;

namespace SciTS.Bench;

/// <summary>The DAQ receiver's packet library: its checksum, and AF_XDP against recvmmsg on a veth pair. Needs root.</summary>
internal static class PacketBench
{
    private const string Baseline = "socket";
    private const int CostRounds = 5;
    private const int SearchRounds = 3;
    private const int TrialMilliseconds = 500;

    private static readonly string[] Modes = [Baseline, "native-copy", "generic"];

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        await ChecksumAsync(scoreboard);
        foreach (int payload in (int[])[64, 3392])
        {
            await CostAsync(scoreboard, payload, gatherMicroseconds: 100, target: 0.5);
            await CostAsync(scoreboard, payload, gatherMicroseconds: 1000, target: 0.25);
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

    private static async Task CostAsync(Scoreboard scoreboard, int payload, int gatherMicroseconds, double target)
    {
        ILookup<string, Trial> trials = await InterleaveAsync(CostRounds, mode => TryAsync(mode, payload, gatherMicroseconds));
        foreach (string mode in Modes.Where(mode => mode != Baseline))
        {
            scoreboard.AtMost(
                target,
                $"{payload} B, {mode}, {gatherMicroseconds} us: CPU / recvmmsg's",
                Ratio(trial => trial.WorkerCost),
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
        foreach (IGrouping<string, JsonNode> mode in searches)
        {
            int limited = mode.Count(search => (string?)search["limited_by"] == "sender");
            Console.WriteLine($"{$"{payload} B, {mode.Key}: lossless kpackets/s",-52} "
                + $"{Scoreboard.Median(mode.Select(search => (double)search["packets_per_second"]!)) / 1000,9:0}  "
                + $"the sender was the limit in {limited} of {SearchRounds} searches");
        }
    }

    /// <summary>Runs the two ends of the search that users run, each in its own network namespace.</summary>
    private static async Task<JsonNode> SearchAsync(string mode, int payload)
    {
        string program = NativePrograms.PathOf("scits-rate-search");
        using var pair = new VethPair();
        await pair.JoinedAsync();
        VethEnd end = pair.Receiving;

        // One flow, so that one worker takes it all, on a CPU that the sender does not use.
        string receive = $"receive --listen {end.Address} -i {end.Interface} -q 0-1 -a 5000 --cpus 1,1 --backend {mode}";
        using ChildProcess receiving = end.Start(null, [program, .. receive.Split(' ')]);
        await receiving.SaysAsync("READY");
        string send = $"send --to {end.Address} -s {payload} --seconds {TrialMilliseconds / 1000.0} --precision 10";
        Finished search = await pair.Sending.RunAsync(null, ["taskset", "-c", "0", program, .. send.Split(' ')]);
        await pair.RemoveAsync();
        return JsonNode.Parse(search.Output)!;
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

    private static async Task<Trial> TryAsync(string mode, int payload, int gatherMicroseconds)
    {
        string[] lines =
            await OutputOfAsync("scits-bench-link", mode, $"{payload}", $"{TrialMilliseconds}", $"{gatherMicroseconds}");
        double[] figures = Numbers(lines[0]);
        return new Trial(figures[0], figures[1], figures[2], figures[3]);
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

    private sealed record Trial(double Sent, double Received, double WorkerCpu, double ProcessCpu)
    {
        public double WorkerCost => WorkerCpu / Received;

        public double TotalCost => WorkerCost + ((ProcessCpu - WorkerCpu) / Sent);
    }
}
