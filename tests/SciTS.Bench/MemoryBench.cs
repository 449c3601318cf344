namespace SciTS.Bench;

internal static class MemoryBench
{
    public static async Task RunAsync(Scoreboard scoreboard)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        double small = (await BenchRun.MeasureAsync(database.Url, rows: 2_000_000)).PeakMegabytes;
        double large = (await BenchRun.MeasureAsync(database.Url, rows: 20_000_000)).PeakMegabytes;
        scoreboard.AtMost(1.2, "clickhouse: peak memory, 20M rows / 2M rows", large / small, $"{large:0} MB / {small:0} MB");
        scoreboard.AtMost(400, "clickhouse: peak MB for 20M verified rows", large);
    }
}
