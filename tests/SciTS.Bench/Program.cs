using SciTS.Bench;
using SciTS.Configuration.Text;

var benchmarks = new Dictionary<string, Func<Scoreboard, Task>>
{
    ["ingestion"] = IngestionBench.RunAsync,
    ["memory"] = MemoryBench.RunAsync,
    ["histogram"] = HistogramBench.RunAsync,
    ["chaos"] = ChaosBench.RunAsync,
    ["spool"] = SpoolBench.RunAsync,
    ["gateway-soak"] = GatewayBench.SoakAsync,
    ["gateway-drain"] = GatewayBench.DrainAsync,
    ["gateway-peak"] = GatewayBench.PeakAsync,
    ["refusals"] = RefusalBench.RunAsync,
    ["alarms"] = AlarmBench.RunAsync,
    ["packets"] = PacketBench.RunAsync,
    ["snapshots"] = SnapshotBench.RunAsync,
    ["import"] = ImportBench.RunAsync,
    ["archive-trend"] = ArchiveBench.TrendAsync,
    ["archive-at"] = ArchiveBench.MomentAsync,
    ["archive-disk"] = ArchiveBench.DiskAsync,
    ["archive-cpu"] = ArchiveBench.CpuAsync,
    ["zoom"] = ZoomBench.RunAsync,
    ["builder"] = BuilderBench.RunAsync,
    ["readout"] = ReadoutBench.RunAsync,
};

// "archive" stands for all that begin with "archive-".
args = [.. args.SelectMany(
    name => benchmarks.ContainsKey(name)
        ? [name]
        : benchmarks.Keys.Where(key => key.StartsWith($"{name}-", StringComparison.Ordinal)).DefaultIfEmpty(name))];
if (args.FirstOrDefault(name => !benchmarks.ContainsKey(name)) is string unknown)
{
    Console.Error.WriteLine($"There is no benchmark {unknown}. {Spelling.Suggest(unknown, benchmarks.Keys)}");
    return 2;
}

var scoreboard = new Scoreboard();
foreach (string name in args.Length > 0 ? args : [.. benchmarks.Keys])
{
    Console.WriteLine($"\n== {name}");
    await benchmarks[name](scoreboard);
}

return scoreboard.AnyMissed ? 1 : 0;
