using SciTS.Archive.Importing;
using SciTS.Recordings;

namespace SciTS.Archive.Tests;

/// <summary>A database of a test's own, and an oracle that is told all that the database is.</summary>
internal sealed class TestArchive : IAsyncDisposable, IImportObserver
{
    private readonly TempFolder folder = new();
    private long nextRow;

    private TestArchive(ScratchDatabase scratch) => (Scratch, Database) = (scratch, TestDatabases.ResolveMonitoring(scratch.Url));

    public ScratchDatabase Scratch { get; }

    public IMonitoringDatabase Database { get; }

    public Oracle Oracle { get; } = new(RandomHistory.Catalog);

    /// <summary>Those of imports.</summary>
    public List<string> Warnings { get; } = [];

    public static async Task<TestArchive> CreateAsync(string name)
    {
        var archive = new TestArchive(await ScratchDatabase.CreateAsync(name));
        await using IMonitoringWriter writer = await archive.Database.OpenMonitoringWriterAsync(default);
        await writer.RegisterAsync(RandomHistory.Catalog, default);
        return archive;
    }

    public static Reading Sample(string sensor, long time, double value) =>
        new(RandomHistory.Id(sensor), time, value, null, null);

    public static async Task<List<T>> ListAsync<T>(Answer<T> answer)
    {
        List<T> rows = [];
        await foreach (T row in answer.Rows)
        {
            rows.Add(row);
        }

        return rows;
    }

    public async Task WriteAsync(IEnumerable<Reading> readings, params Gap[] gaps)
    {
        await using IMonitoringWriter writer = await Database.OpenMonitoringWriterAsync(default);
        await WriteAsync(writer, readings, gaps);
    }

    public async Task WriteAsync(IMonitoringWriter writer, IEnumerable<Reading> readings, params Gap[] gaps)
    {
        using var samples = new SampleBatch(0);
        List<SensorEvent> events = [.. gaps.Select(gap => gap.ToRow())];
        foreach (Reading row in readings)
        {
            if (Oracle.Readings.Exists(other => other with { Number = 0 } == row with { Number = 0 }))
            {
                continue;
            }

            Oracle.Readings.Add(row);
            if (row.Number is double number)
            {
                samples.Add(row.Time!.Value, row.Sensor, number);
            }
            else
            {
                events.Add(new SensorEvent(row.Time!.Value, row.Sensor, KindOf(row), 0, row.Text ?? "why"));
            }
        }

        Oracle.Gaps.AddRange(gaps);
        await writer.WriteAsync(new DeliveryKey("test", nextRow, nextRow += samples.Count), samples, default);
        await writer.WriteAsync(new DeliveryKey("test", nextRow, nextRow += events.Count), events, default);
    }

    public Task<ImportReport> ImportAsync(string csv) =>
        new Importer(Database, TimeSpan.FromMinutes(5), this)
            .RunAsync(folder.Write("file.csv", csv), new RecordingOptions(), default);

    public async Task CatchUpAsync() => Assert.True(await Summaries.TryCatchUpAsync(Database, onProgress: null, default));

    /// <summary>Applies a retention that ends at these times.</summary>
    public async Task<Removal> ExpireAsync(long before, long? summariesBefore = null)
    {
        long now = Micros.Now;
        var policy = new RetentionPolicy(now - before, now - summariesBefore);
        return (await policy.TryApplyAsync(Database, TimeProvider.System, default))!;
    }

    public async Task<SummaryRecords> ReadRecordsAsync()
    {
        await using IRecordStore store = await Database.OpenRecordsAsync(default);
        return await SummaryRecords.ReadAsync(store, default);
    }

    /// <summary>What users' own SQL finds in the table.</summary>
    public async Task<List<(long Time, double? Value)>> ReadSamplesAsync(string sensor)
    {
        List<(long, double?)> rows = [];
        await using IQueryReader reader = await Database.OpenReaderAsync(SampleTable.Monitoring, default);
        var query = new RawQuery(new TimeRange(0, Micros.MaxTime), [RandomHistory.Id(sensor)]);
        await reader.ReadAsync(query, row => rows.Add((row.Time, row.Value)), default);
        return rows;
    }

    public async Task<TrendRow> WholeAsync(string sensor, long from, long to)
    {
        await using DatabaseArchive archive = await DatabaseArchive.OpenAsync(Database, default);
        var request = new TrendRequest([RandomHistory.Id(sensor)], new TimeRange(from, to), Micros.MaxTime + 1);
        return Assert.Single(await ListAsync(await archive.TrendAsync(request, default)));
    }

    public async Task<Reading> AtAsync(string sensor, long time)
    {
        await using DatabaseArchive archive = await DatabaseArchive.OpenAsync(Database, default);
        return Assert.Single(await ListAsync(await archive.AtAsync(new AtRequest([RandomHistory.Id(sensor)], time), default)));
    }

    public Action<long> Begin(string title, long total, string unit) => _ => { };

    public void Warn(string warning) => Warnings.Add(warning);

    public async ValueTask DisposeAsync()
    {
        await Scratch.DisposeAsync();
        folder.Dispose();
    }

    private static string KindOf(Reading row) => row.Unknown switch
    {
        UnknownReason.Bad => EventKinds.Bad,
        UnknownReason.Uncertain => EventKinds.Uncertain,
        UnknownReason.NotFinite => EventKinds.NotFinite,
        _ => EventKinds.Text,
    };
}
