using System.Diagnostics;
using System.Text;
using System.Text.Json;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.InfluxDb;

/// <summary>
/// A measurement. The manifest is a field of its one untagged point, at time 0, and is dropped with it.
/// </summary>
internal sealed class InfluxTable(ServerUrl url, SampleTable table) : IBenchmarkTable
{
    /// <summary>About all the times that InfluxDB stores. Without bounds, grouping by time would stop at now.</summary>
    private const string AllTime = "time >= '1678-01-01T00:00:00Z' AND time < '2262-01-01T00:00:00Z'";

    private const string ManifestField = "scits_manifest";

    /// <summary>The server plans compactions once a second, so it is idle only if it stays so for longer.</summary>
    private const int IdlePollsToSettle = 6;

    private static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(250);

    private string Name => table.Name;

    public async Task<TableState> InspectAsync(CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        if (!await ExistsAsync(session, cancel))
        {
            return new TableState(Exists: false, Manifest: null);
        }

        List<Dictionary<string, string>> points = await session.QueryAsync(
            $"SELECT {ManifestField} FROM {Name} WHERE time = 0", cancel);
        return new TableState(Exists: true, points is [var point] ? point.GetValueOrDefault(ManifestField) : null);
    }

    public async Task CreateAsync(SortOrder order, string manifest, CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        if (await ExistsAsync(session, cancel))
        {
            throw DatabaseErrors.TableExists(url, table);
        }

        if (!await session.Generation.HasDatabaseAsync(cancel))
        {
            await session.Generation.CreateDatabaseAsync(cancel);
        }

        await WriteManifestAsync(session, manifest, cancel);
    }

    public async Task<string> DescribeAsync(CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        List<string> lines = [$"measurement {Name}"];
        await AddAsync("tag", $"SHOW TAG KEYS FROM {Name}");
        await AddAsync("field", $"SHOW FIELD KEYS FROM {Name}");
        await AddAsync("retention policy", "SHOW RETENTION POLICIES");
        return string.Join('\n', lines);

        async Task AddAsync(string part, string statement)
        {
            foreach (Dictionary<string, string> record in await session.QueryAsync(statement, cancel))
            {
                string details = string.Concat(record.Skip(1).Select(column => $", {column.Key} {column.Value}"));
                lines.Add($"{part} {record.First().Value}{details}");
            }
        }
    }

    public async Task SetManifestAsync(string manifest, CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        await WriteManifestAsync(session, manifest, cancel);
    }

    public async Task<IReadOnlyList<SliceChecksum>> ChecksumAsync(long sliceLength, TimeRange? within, CancellationToken cancel)
    {
        string query = $"""
            SELECT count({table.FirstValue}), {table.EachValue(column => $"sum({column})")} FROM {Name}
            WHERE {(within is TimeRange range ? InfluxQl.Selecting(sensors: null, range) : AllTime)}
            GROUP BY {InfluxQl.Bucket(sliceLength)} fill(none)
            """;
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        List<SliceChecksum> slices = [];
        await session.ReadAsync(query, series => slices.AddRange(series.Rows.Select(ToChecksum)), cancel);
        return slices;

        static SliceChecksum ToChecksum(JsonElement row) => new(
            Start: row[0].GetInt64(),
            Rows: (long)(InfluxSeries.NumberOf(row[1]) ?? 0),
            Bits: null,
            Sum: row.EnumerateArray().Skip(2)
                .Select((sum, dimension) => InfluxSeries.NumberOf(sum) * SliceChecksum.WeightOf(dimension)).Sum());
    }

    public async Task<long?> FindNewestAsync(CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        return await session.QueryAsync($"SELECT last({table.FirstValue}) FROM {Name} WHERE {AllTime}", cancel) is [var point]
            ? TextRows.ToInt64(point["time"])
            : null;
    }

    public async Task<DiskUsage> SettleAsync(TimeSpan patience, CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        StorageState storage = await ReadStorageAsync(cancel);
        TimeSpan watched = TimeSpan.Zero;
        bool inTime = await TimeLimit.TryAsync(patience, WaitUntilIdleAsync, cancel);

        // While rows wait in the cache, the files' size would flatter the database.
        bool settled = inTime && storage.Busy == false;
        return new DiskUsage(storage.Busy == false ? storage.Bytes : null, settled) { Watched = watched };

        async Task WaitUntilIdleAsync(CancellationToken limited)
        {
            int idlePolls = 0;
            while (storage.Busy is not null && idlePolls < IdlePollsToSettle)
            {
                long start = Stopwatch.GetTimestamp();
                await Task.Delay(PollInterval, limited);
                storage = await ReadStorageAsync(limited);
                watched += storage.Compacting ? TimeSpan.Zero : Stopwatch.GetElapsedTime(start);
                idlePolls = storage.Busy == false ? idlePolls + 1 : 0;
            }
        }

        Task<StorageState> ReadStorageAsync(CancellationToken token) =>
            session.Generation.ReadStorageAsync(Name, token).OrWithoutRights(new StorageState(Bytes: null, Busy: null));
    }

    public async Task DropAsync(CancellationToken cancel)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(url, cancel);
        if (await ExistsAsync(session, cancel))
        {
            await session.Generation.DropMeasurementAsync(Name, cancel);
        }
    }

    private async Task<bool> ExistsAsync(InfluxSession session, CancellationToken cancel)
    {
        if (!await session.Generation.HasDatabaseAsync(cancel))
        {
            return false;
        }

        return await session.Generation.HasMeasurementAsync(Name, cancel);
    }

    private Task WriteManifestAsync(InfluxSession session, string manifest, CancellationToken cancel) =>
        session.WriteAsync(Encoding.UTF8.GetBytes($"{Name} {ManifestField}={InfluxQl.Quote(manifest)} 0\n"), cancel);
}
