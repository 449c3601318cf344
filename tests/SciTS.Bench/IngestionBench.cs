using SciTS.Configuration.Text;

namespace SciTS.Bench;

/// <summary>Is the harness what it measures? Compares it with the servers' own tools sending the same bytes.</summary>
internal static class IngestionBench
{
    private static readonly (string Name, long Rows, int Rounds, double CpuTarget)[] Servers =
    [
        ("clickhouse", 10_000_000, 7, 0.06),
        ("postgres", 3_000_000, 3, 0.06),
        ("timescale", 3_000_000, 3, 0.06),
        ("influxdb", 3_000_000, 3, 0.12),
    ];

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        foreach ((string name, long rows, int rounds, double cpuTarget) in Servers)
        {
            await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
            using var replay = new Replay(database, rows);
            // In turn, so that both sides of a pair meet the machine in the same mood.
            var pairs = new List<(double Replayed, BenchRun Run)>();
            for (int round = 0; round < rounds; round++)
            {
                pairs.Add((await replay.RowsPerSecondAsync(), await BenchRun.MeasureAsync(database.Url, rows)));
            }

            double[] ratios = [.. pairs.Select(pair => pair.Run.RowsPerSecond / pair.Replayed)];
            string ours = Figures.Rate(Scoreboard.Median(pairs.Select(pair => pair.Run.RowsPerSecond)));
            string theirs = Figures.Rate(Scoreboard.Median(pairs.Select(pair => pair.Replayed)));
            scoreboard.AtLeast(
                0.9, $"{name}: rate, scits / {replay.Tool}", Scoreboard.Median(ratios),
                $"{ours} / {theirs} rows/s; {ratios.Min():0.00} to {ratios.Max():0.00}");
            scoreboard.AtMost(
                cpuTarget,
                $"{name}: client CPU s per million rows",
                Scoreboard.Median(pairs.Select(pair => pair.Run.CpuPerMillionRows)));
        }
    }
}
