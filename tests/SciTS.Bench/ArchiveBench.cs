using System.Diagnostics;
using System.Globalization;
using SciTS.Archive.History;
using static SciTS.Bench.GeneratedHistory;

namespace SciTS.Bench;

/// <summary>
/// What long questions and the summaries cost. SCITS_BENCH_SCALE, such as 0.1, shrinks the data, and SCITS_BENCH_DATABASES,
/// such as clickhouse,duckdb, chooses among the databases.
/// </summary>
internal static class ArchiveBench
{
    private const int Points = 1_000;
    private const int TrendSensors = 10;

    private static readonly double Scale =
        double.Parse(Environment.GetEnvironmentVariable("SCITS_BENCH_SCALE") ?? "1", CultureInfo.InvariantCulture);

    private static readonly string[] Databases =
        (Environment.GetEnvironmentVariable("SCITS_BENCH_DATABASES") ?? "clickhouse,duckdb,postgres,timescale,influxdb")
        .Split(',');

    /// <summary>Ten sensors at 1 Hz: a year on ClickHouse, and 30 million rows on the others.</summary>
    public static async Task TrendAsync(Scoreboard scoreboard)
    {
        foreach (string name in Databases)
        {
            var span = new TimeRange(End - (Scaled(name == "clickhouse" ? 365 : 35) * Micros.Day), End);
            await using GeneratedHistory history = await CreateAsync(name, TrendSensors, span.From);
            await history.FillAsync(..TrendSensors, span, Micros.Second);
            var building = Stopwatch.StartNew();
            await history.SummariseAsync();
            building.Stop();

            await using DatabaseArchive archive = await DatabaseArchive.OpenAsync(history.Database, default);
            double hour = await TimeAsync(9, () => ReadTrendAsync(archive, span with { From = End - Micros.Hour }));
            double whole = await TimeAsync(9, () => ReadTrendAsync(archive, span));
            double groupBy = await TimeAsync(3, () => GroupByAsync(history.Database, span));
            CheckMeans(await ReadTrendAsync(archive, span), await GroupByAsync(history.Database, span));

            string rows = $"{TrendSensors * (span.To - span.From) / Micros.Second:N0} rows";
            scoreboard.AtMost(3, $"{name}: trend of the span / of one hour", whole / hour, $"{whole:0} ms / {hour:0} ms");
            scoreboard.AtLeast(
                20,
                $"{name}: GROUP BY / trend of the span",
                groupBy / whole,
                $"{groupBy:0} ms; {rows}, summarised in {building.Elapsed.TotalSeconds:0} s");
        }
    }

    /// <summary>Of 100,000 sensors, a twentieth changes twice a day, and the others were set once, at the start.</summary>
    public static async Task MomentAsync(Scoreboard scoreboard)
    {
        int sensors = Scaled(100_000);
        foreach (string name in Databases)
        {
            double brief = await TimeMomentAsync(name, sensors, days: 3);
            double tenfold = await TimeMomentAsync(name, sensors, days: 30);

            // Timings of the same work differ by a tenth or two.
            scoreboard.AtMost(
                1.2,
                $"{name}: at, with 30 days / with 3",
                tenfold / brief,
                $"{tenfold:0} ms / {brief:0} ms; {sensors:N0} sensors");
        }
    }

    /// <summary>InfluxDB tells a size only after ten minutes without writes, and never that of one measurement.</summary>
    public static async Task DiskAsync(Scoreboard scoreboard)
    {
        int sensors = Scaled(50);
        var span = new TimeRange(End - (14 * Micros.Day), End);
        foreach (string name in Databases.Except(["influxdb"]))
        {
            await using GeneratedHistory history = await CreateAsync(name, sensors, span.From);
            await history.FillAsync(..sensors, span, 10 * Micros.Second);
            await history.SummariseAsync();
            double samples = await history.MeasureAsync("samples");
            double summaries = await history.MeasureAsync("summaries");
            scoreboard.AtMost(
                0.25,
                $"{name}: summaries / samples on disk at 0.1 Hz",
                summaries / samples,
                $"{summaries / 1e6:0.0} MB / {samples / 1e6:0.0} MB");
        }
    }

    /// <summary>
    /// The summariser works once in a quarter of an hour. So a minute of the soak gives the cost of recording a value, and one
    /// such quarter, stored a minute at a time as the server would have merged it, gives the cost of summarising one.
    /// </summary>
    public static async Task CpuAsync(Scoreboard scoreboard)
    {
        int sensors = Scaled(GatewayRig.Sensors);
        var quarter = new TimeRange(End - Summary.Quarter, End);
        await using GeneratedHistory history = await CreateAsync("clickhouse", sensors, quarter.From);
        double recording = await GatewayRig.RunAsync(hertz: 1, async rig =>
        {
            (Usage before, double serverBefore) = (await rig.UsageAsync(), await ServerSecondsAsync(history));
            await Task.Delay(TimeSpan.FromMinutes(1));
            (Usage after, double serverAfter) = (await rig.UsageAsync(), await ServerSecondsAsync(history));
            return (after.CpuSeconds - before.CpuSeconds + serverAfter - serverBefore) * 1e6 / (after.Received - before.Received);
        });

        for (long minute = quarter.From; minute < quarter.To; minute += Micros.Minute)
        {
            await history.FillAsync(..sensors, new TimeRange(minute, minute + Micros.Minute), Micros.Second);
        }

        await Eventually.TrueAsync(async () => await history.AskAsync("SELECT count() FROM system.merges") == 0);
        double start = OwnSeconds() + await ServerSecondsAsync(history);
        await history.SummariseAsync();
        double summarising = (OwnSeconds() + await ServerSecondsAsync(history) - start) * 1e6 / (900.0 * sensors);
        scoreboard.AtMost(
            0.2,
            "CPU of summarising / of the soak, server included",
            summarising / recording,
            $"{summarising:0.00} us / {recording:0.00} us per value");
    }

    private static int Scaled(int size) => Math.Max(1, (int)(size * Scale));

    private static double OwnSeconds()
    {
        using var self = Process.GetCurrentProcess();
        return self.TotalProcessorTime.TotalSeconds;
    }

    /// <summary>That of all its queries and merges.</summary>
    private static async Task<double> ServerSecondsAsync(GeneratedHistory history) => await history.AskAsync(
        "SELECT sum(value) FROM system.events WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')") / 1e6;

    /// <returns>The median in milliseconds.</returns>
    private static async Task<double> TimeAsync(int runs, Func<Task> work)
    {
        List<double> times = [];
        while (times.Count < runs)
        {
            long start = Stopwatch.GetTimestamp();
            await work();
            times.Add(Stopwatch.GetElapsedTime(start).TotalMilliseconds);
        }

        return Scoreboard.Median(times);
    }

    private static long[] FirstIds(int count) => [.. Enumerable.Range(0, count).Select(id => (long)id)];

    private static async Task<List<double?>> ReadTrendAsync(DatabaseArchive archive, TimeRange range)
    {
        List<double?> means = [];
        var request = new TrendRequest(FirstIds(TrendSensors), range, Buckets.IntervalFor(range, Points));
        await foreach (TrendRow row in (await archive.TrendAsync(request, default)).Rows)
        {
            means.Add(row.Mean);
        }

        return means;
    }

    private static async Task<List<double?>> GroupByAsync(IMonitoringDatabase database, TimeRange range)
    {
        List<double?> means = [];
        await using IQueryReader reader = await database.OpenReaderAsync(SampleTable.Monitoring, default);
        var query = new DownsampleQuery(range, FirstIds(TrendSensors), Buckets.IntervalFor(range, Points), Aggregate.Avg);
        await reader.ReadAsync(query, row => means.Add(row.Value), default);
        return means;
    }

    /// <summary>Samples at regular times weigh the same, so both ways must agree.</summary>
    private static void CheckMeans(List<double?> trend, List<double?> groupBy)
    {
        if (trend.Count != groupBy.Count || !trend.Zip(groupBy).All(pair => Math.Abs((pair.First - pair.Second) ?? 1) < 1e-9))
        {
            throw new InvalidOperationException("The trend differs from the database's own means.");
        }
    }

    private static async Task<double> TimeMomentAsync(string name, int sensors, int days)
    {
        var span = new TimeRange(End - (days * Micros.Day), End);
        await using GeneratedHistory history = await CreateAsync(name, sensors, span.From);
        await history.FillAsync(..(sensors / 20), span, 12 * Micros.Hour);
        await history.FillAsync((sensors / 20)..sensors, span with { To = span.From + 1 }, period: 1);
        await history.SummariseAsync();
        await using DatabaseArchive archive = await DatabaseArchive.OpenAsync(history.Database, default);
        var request = new AtRequest(FirstIds(sensors), End - (7 * Micros.Minute));
        return await TimeAsync(3, async () =>
        {
            await foreach (Reading row in (await archive.AtAsync(request, default)).Rows)
            {
                _ = row.Number ?? throw new InvalidOperationException($"The sensor {row.Sensor} is unknown: {row.Unknown}.");
            }
        });
    }
}
