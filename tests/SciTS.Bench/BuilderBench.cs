using System.Text.Json.Nodes;

namespace SciTS.Bench;

/// <summary>Two event-builder nodes on loopback, against the same provider's plain stream in both directions.</summary>
internal static class BuilderBench
{
    private const int Rounds = 7;
    private const string Seconds = "1.2";

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        var rounds = new List<(JsonNode Stream, JsonNode Builder, JsonNode Checking)>();
        while (rounds.Count < Rounds)
        {
            rounds.Add((await RunPairAsync("scits-bench-stream"), await RunPairAsync("scits-builder", "--headers-only"), await RunPairAsync("scits-builder")));
        }

        double stream = Scoreboard.Median(rounds.Select(round => Gigabits(round.Stream)));
        scoreboard.AtLeast(0.85, "builder: two nodes / plain stream, 128 KiB", Scoreboard.Median(rounds.Select(round => Gigabits(round.Builder) / Gigabits(round.Stream))),
            $"{Scoreboard.Median(rounds.Select(round => Gigabits(round.Builder))):0.0} / {stream:0.0} Gbit/s; "
            + $"useful core time: readout {CoreShare("readout_seconds"):0%}, builder {CoreShare("builder_seconds"):0%}");
        Console.WriteLine($"{"builder: Gbit/s, every payload renewed and checked",-52} {Scoreboard.Median(rounds.Select(round => Gigabits(round.Checking))),9:0.0}");

        double CoreShare(string unit) => Scoreboard.Median(rounds.Select(round => (double)round.Builder[unit]! / (double)round.Builder["seconds"]!));
    }

    private static double Gigabits(JsonNode report) => (double)report["gbit_per_second"]!;

    private static async Task<JsonNode> RunPairAsync(string program, params string[] flags)
    {
        // The thesis's sizes and credits. 598 such fragments make 128 KiB on average.
        using var folder = new TempFolder();
        string config = folder.Write("pair.json", $$"""
            {
              "GENERATOR": { "MEAN": 200, "STD_DEV": 20, "FREQUENCY": 0 },
              "GENERAL": { "MAX_FRAGMENT_SIZE": 240, "BULKED_EVENTS": 598, "CREDITS": 20 },
              "ENDPOINTS": { "a": { "HOST": "127.0.0.1", "PORT": {{FreePort.Next()}} }, "b": { "HOST": "127.0.0.1", "PORT": {{FreePort.Next()}} } }
            }
            """);
        using ChildProcess a = Start("a"), b = Start("b");
        (await b.FinishAsync()).Expect(0);
        JsonNode report = JsonNode.Parse((await a.FinishAsync()).Expect(0).Output)!;
        return report["dead_nodes"] is JsonArray { Count: > 0 } ? throw new InvalidOperationException($"A node died: {report}") : report;

        ChildProcess Start(string node) => new(NativePrograms.PathOf(program), ["--config", config, "--node", node, "--duration", Seconds, "--no-opcua", .. flags]);
    }
}
