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
        ILookup<string, Trial> trials = await InterleaveAsync(CostRounds, mode => TryAsync(mode, payload));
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
        // One flow, so that one worker takes it all, on a CPU that the sender does not use.
        const string Script = """
            exec 3< <(exec ip netns exec "$SCITS_RX_NAMESPACE" "$0" receive --listen "$SCITS_RX_ADDRESS" \
                -i "$SCITS_RX_INTERFACE" -q 0-1 -a 5000 --cpus 1,1 --backend "$1" 2>&1)
            receiving=$!
            trap 'kill $receiving; wait $receiving' EXIT
            until [[ $line == *READY* ]]; do read -r line <&3 || exit; echo "$line" >&2; done
            ip netns exec "$SCITS_TX_NAMESPACE" taskset -c 0 "$0" send --to "$SCITS_RX_ADDRESS" \
                -s "$2" --seconds "$3" --precision 10
            """;
        using var search = new ChildProcess(
            Repository.PathOf("tests/lib/veth.sh"),
            ["bash", "-c", Script, NativePrograms.PathOf("scits-rate-search"), mode, $"{payload}", $"{TrialMilliseconds}e-3"]);
        return JsonNode.Parse((await search.FinishAsync()).Expect(0).Output)!;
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

    private static async Task<Trial> TryAsync(string mode, int payload)
    {
        double[] figures = Numbers((await OutputOfAsync("scits-bench-link", mode, $"{payload}", $"{TrialMilliseconds}"))[0]);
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
