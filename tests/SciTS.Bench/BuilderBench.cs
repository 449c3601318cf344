using System.Text.Json.Nodes;

namespace SciTS.Bench;

/// <summary>Two event-builder nodes on loopback, against the same provider's plain stream in both directions.</summary>
internal static class BuilderBench
{
    private const int Rounds = 7;
    private const string Seconds = "0.8";

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        List<JsonNode> spinning = [], builder = [], sleeping = [];
        for (int round = 0; round < Rounds; round++)
        {
            spinning.Add(await RunPairAsync("scits-bench-stream", "spin"));
            builder.Add(await RunPairAsync("scits-builder", "--headers-only"));
            sleeping.Add(await RunPairAsync("scits-bench-stream", "sleep"));
        }

        // Which way of waiting is faster depends on the machine, and the baseline should be at its best.
        List<JsonNode> stream = new[] { spinning, sleeping }.MaxBy(MedianGigabits)!;
        double ratio = Scoreboard.Median(builder.Zip(stream, (ours, plain) => Gigabits(ours) / Gigabits(plain)));
        scoreboard.AtLeast(0.85, "builder: two nodes / plain stream, 128 KiB", ratio,
            $"{MedianGigabits(builder):0.0} / {MedianGigabits(stream):0.0} Gbit/s; "
            + $"useful core time: readout {CoreShare("readout_seconds"):0%}, builder {CoreShare("builder_seconds"):0%}");
        Console.WriteLine(
            $"{"builder: Gbit/s, every payload renewed and checked",-52} {Gigabits(await RunPairAsync("scits-builder")),9:0.0}");

        double CoreShare(string unit) =>
            Scoreboard.Median(builder.Select(report => (double)report[unit]! / (double)report["seconds"]!));
    }

    private static double MedianGigabits(List<JsonNode> reports) => Scoreboard.Median(reports.Select(Gigabits));

    private static double Gigabits(JsonNode report) => (double)report["gbit_per_second"]!;

    private static async Task<JsonNode> RunPairAsync(string program, params string[] flags)
    {
        // The thesis's sizes and credits. 598 such fragments make 128 KiB on average.
        using var folder = new TempFolder();
        string config = folder.Write("pair.json", $$"""
            {
              "GENERATOR": { "MEAN": 200, "STD_DEV": 20, "FREQUENCY": 0 },
              "GENERAL": { "MAX_FRAGMENT_SIZE": 240, "BULKED_EVENTS": 598, "CREDITS": 20 },
              "ENDPOINTS": {
                "a": { "HOST": "127.0.0.1", "PORT": {{FreePort.Next()}} },
                "b": { "HOST": "127.0.0.1", "PORT": {{FreePort.Next()}} }
              }
            }
            """);
        using ChildProcess a = Start("a"), b = Start("b");
        (await b.FinishAsync()).Expect(0);
        JsonNode report = JsonNode.Parse((await a.FinishAsync()).Expect(0).Output)!;
        return report["dead_nodes"] is JsonArray { Count: > 0 }
            ? throw new InvalidOperationException($"A node died: {report}")
            : report;

        ChildProcess Start(string node) => new(
            NativePrograms.PathOf(program), [.. flags, "--config", config, "--node", node, "--duration", Seconds, "--no-opcua"]);
    }
}
