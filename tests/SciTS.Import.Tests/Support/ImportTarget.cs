using System.Collections.Concurrent;
using SciTS.Archive.Importing;

namespace SciTS.Import.Tests;

/// <summary>A scratch database, with imports in this process and a view of all that it holds.</summary>
internal sealed class ImportTarget(ScratchDatabase scratch) : IImportObserver, IAsyncDisposable
{
    private static readonly TimeRange Always = new(0, Micros.MaxTime);

    private readonly TempFolder folder = new();

    public static TheoryData<string> EachDatabase => [.. TestDatabases.Names(test => test.HasMonitoringTables)];

    public ScratchDatabase Scratch => scratch;

    public IMonitoringDatabase Database { get; } = TestDatabases.ResolveMonitoring(scratch.Url);

    public ConcurrentQueue<string> Warnings { get; } = [];

    /// <summary>Runs after each portion is stored.</summary>
    public Action OnPortion { get; set; } = () => { };

    public static async Task<ImportTarget> CreateAsync(string name) => new(await ScratchDatabase.CreateAsync(name));

    public Task<ImportReport> ImportAsync(IEnumerable<string> rows, int samplesAtOnce = 1_000, CancellationToken cancel = default)
    {
        string path = folder.Write($"{Guid.NewGuid():N}.csv", "time,sensor,value\n" + string.Join('\n', rows));
        var importer = new Importer(Database, TimeSpan.FromMinutes(2), this) { SamplesAtOnce = samplesAtOnce };
        return Task.Run(() => importer.RunAsync(path, new RecordingOptions(), cancel), CancellationToken.None);
    }

    public async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync()
    {
        await using IMonitoringReader tables = await Database.OpenMonitoringReaderAsync(default);
        return await tables.ReadSensorsAsync(default);
    }

    /// <returns>Each sample as "time sensor value" and each event as "time sensor kind text", sorted.</returns>
    public async Task<string[]> ReadAllAsync()
    {
        await using IMonitoringReader tables = await Database.OpenMonitoringReaderAsync(default);
        await using IQueryReader samples = await Database.OpenReaderAsync(SampleTable.Monitoring, default);
        Dictionary<long, string> names =
            (await tables.ReadSensorsAsync(default)).ToDictionary(sensor => sensor.Id, sensor => sensor.Name);
        List<string> rows = [];
        await samples.ReadAsync(
            new RawQuery(Always, [.. names.Keys]),
            row => rows.Add(Recording.Row(row.Time, names[row.Sensor], row.Value!)),
            default);
        await tables.ReadEventsAsync(
            Always, null, row => rows.Add(Recording.Row(row.Time, names[row.Sensor], $"{row.Kind} {row.Text}")), default);
        return [.. rows.Order(StringComparer.Ordinal)];
    }

    Action<long> IImportObserver.Begin(string title, long total, string unit) =>
        unit == "samples" ? _ => OnPortion() : _ => { };

    void IImportObserver.Warn(string warning) => Warnings.Enqueue(warning);

    public ValueTask DisposeAsync()
    {
        folder.Dispose();
        return scratch.DisposeAsync();
    }
}
