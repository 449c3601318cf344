using System.Globalization;

namespace SciTS.Databases.InfluxDb;

/// <summary>InfluxDB 1.x, which is administered in InfluxQL.</summary>
internal sealed class Influx1(InfluxSession session) : IInfluxGeneration
{
    private static readonly string[] Settings =
        ["wal-fsync-delay", "cache-max-memory-size", "cache-snapshot-memory-size", "cache-snapshot-write-cold-duration"];

    public string WritePath { get; } = InfluxHttp.PathOf("write", ("db", session.Url.Database), ("precision", "u"));

    /// <summary>wal-fsync-delay only groups the syncs; a write still waits for its own.</summary>
    public bool? Durable => true;

    public async Task<bool> HasDatabaseAsync(CancellationToken cancel) =>
        (await session.QueryAsync("SHOW DATABASES", cancel)).Exists(database => database["name"] == session.Url.Database);

    public Task CreateDatabaseAsync(CancellationToken cancel) =>
        session.ExecuteAsync($"CREATE DATABASE {InfluxQl.Quote(session.Url.Database)}", cancel);

    public Task DropMeasurementAsync(string name, CancellationToken cancel) => session.ExecuteAsync($"DROP MEASUREMENT {name}", cancel);

    public async Task<Dictionary<string, string>> ReadSettingsAsync(CancellationToken cancel) =>
        (await session.QueryAsync("SHOW DIAGNOSTICS FOR 'config-data'", cancel))
            .SelectMany(section => section)
            .Where(setting => Settings.Contains(setting.Key))
            .ToDictionary();

    public async Task<Storage> ReadStorageAsync(string measurement, CancellationToken cancel)
    {
        long bytes = 0, waiting = 0;
        await session.ReadAsync(
            "SHOW STATS",
            module =>
            {
                if (module.Tag("database") == session.Url.Database)
                {
                    bytes += Total(module, "tsm1_filestore", "diskBytes");
                    waiting += Total(module, "tsm1_cache", "memBytes") + Total(module, "tsm1_engine", "CompactionsActive", "CompactionQueue");
                }
            },
            cancel);
        return new Storage(bytes, Busy: waiting > 0);
    }

    private static long Total(Series module, string name, params string[] endings) => module.Name != name ? 0 : module.Records()
        .SelectMany(counters => counters)
        .Where(counter => Array.Exists(endings, ending => counter.Key.EndsWith(ending, StringComparison.Ordinal)))
        .Sum(counter => long.Parse(counter.Value, CultureInfo.InvariantCulture));
}
