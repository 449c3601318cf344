using System.Globalization;
using SciTS.Databases.Shared;

namespace SciTS.Databases.InfluxDb;

/// <summary>InfluxDB 1.x, which is administered in InfluxQL.</summary>
internal sealed class Influx1(InfluxSession session) : IInfluxGeneration
{
    private static readonly string[] Settings =
        ["wal-fsync-delay", "cache-max-memory-size", "cache-snapshot-memory-size", "cache-snapshot-write-cold-duration"];

    private static readonly TimeSpan LongestSnapshot = TimeSpan.FromMinutes(1);

    public string WritePath { get; } = InfluxHttp.PathOf("write", ("db", session.Url.Database), ("precision", "u"));

    public string NanosecondWritePath => InfluxHttp.PathOf("write", ("db", session.Url.Database), ("precision", "n"));

    /// <summary>wal-fsync-delay only groups the syncs; a write still waits for its own.</summary>
    public bool? Durable => true;

    public async Task<bool> HasDatabaseAsync(CancellationToken cancel) =>
        (await session.QueryAsync("SHOW DATABASES", cancel)).Exists(database => database["name"] == session.Url.Database);

    public Task CreateDatabaseAsync(CancellationToken cancel) =>
        session.ExecuteAsync($"CREATE DATABASE {InfluxQl.Quote(session.Url.Database)}", cancel);

    /// <summary>By its series, because the name of a dropped measurement can stay listed until the server restarts.</summary>
    public Task<bool> HasMeasurementAsync(string name, CancellationToken cancel) =>
        session.HasRowsAsync($"SHOW SERIES FROM {name} LIMIT 1", cancel);

    /// <summary>
    /// DROP MEASUREMENT misses rows that are on their way from the cache to a file, and they come back with the next
    /// write to their series. So it waits for such a snapshot to end. Another may begin at any moment, so shards that
    /// still hold bytes are dropped too, but only if the database has no series left.
    /// </summary>
    public async Task DropMeasurementAsync(string name, CancellationToken cancel)
    {
        await TimeLimit.TryAsync(LongestSnapshot, WaitForSnapshotsAsync, cancel);
        await session.ExecuteAsync($"DROP MEASUREMENT {name}", cancel);

        List<ShardCounter> leftovers = (await ReadCountersAsync(cancel)).FindAll(counter => counter.IsCache || counter.IsFiles);
        if (!await session.HasRowsAsync("SHOW SERIES LIMIT 1", cancel))
        {
            foreach (string shard in leftovers.Select(counter => counter.Shard).Distinct())
            {
                await session.ExecuteAsync($"DROP SHARD {shard}", cancel);
            }
        }
    }

    public Task DeleteRowsAsync(string measurement, TimeRange range, CancellationToken cancel) =>
        session.ExecuteAsync($"DELETE FROM {measurement} WHERE {InfluxQl.Selecting(sensors: null, range)}", cancel);

    public async Task<Dictionary<string, string>> ReadSettingsAsync(CancellationToken cancel) =>
        (await session.QueryAsync("SHOW DIAGNOSTICS FOR 'config-data'", cancel))
            .SelectMany(section => section)
            .Where(setting => Settings.Contains(setting.Key))
            .ToDictionary();

    public async Task<StorageState> ReadStorageAsync(string measurement, CancellationToken cancel)
    {
        List<ShardCounter> counters = await ReadCountersAsync(cancel);
        return new StorageState(
            Bytes: counters.Where(counter => counter.IsFiles).Sum(counter => counter.Value),
            Busy: counters.Exists(counter => counter.IsCache || counter.IsCompaction),
            Compacting: counters.Exists(counter => counter.IsCompaction));
    }

    private async Task WaitForSnapshotsAsync(CancellationToken cancel)
    {
        while ((await ReadCountersAsync(cancel)).Exists(counter => counter.IsSnapshot))
        {
            await Task.Delay(TimeSpan.FromMilliseconds(100), cancel);
        }
    }

    /// <summary>The statistics of this database's shards that are above zero.</summary>
    private async Task<List<ShardCounter>> ReadCountersAsync(CancellationToken cancel)
    {
        List<ShardCounter> counters = [];
        await session.ReadAsync(
            "SHOW STATS",
            module =>
            {
                if (module.Tag("database") == session.Url.Database && module.Tag("id") is { } shard)
                {
                    counters.AddRange(module.Records().SelectMany(record => record).Select(entry =>
                        new ShardCounter(shard, module.Name, entry.Key, long.Parse(entry.Value, CultureInfo.InvariantCulture))));
                }
            },
            cancel);
        return counters.FindAll(counter => counter.Value > 0);
    }

    private sealed record ShardCounter(string Shard, string Module, string Name, long Value)
    {
        public bool IsFiles => this is { Module: "tsm1_filestore", Name: "diskBytes" };

        public bool IsCache => this is { Module: "tsm1_cache", Name: "memBytes" };

        public bool IsSnapshot => this is { Module: "tsm1_cache", Name: "diskBytes" };

        public bool IsCompaction =>
            Name.EndsWith("CompactionsActive", StringComparison.Ordinal) || Name.EndsWith(
                "CompactionQueue", StringComparison.Ordinal);
    }
}
