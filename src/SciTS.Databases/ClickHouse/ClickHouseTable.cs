using System.Diagnostics;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;
using static SciTS.Databases.ClickHouse.ClickHouseSql;

namespace SciTS.Databases.ClickHouse;

/// <summary>
/// On one server, the table is a MergeTree. In a cluster it is a Distributed table on the server that the URL names,
/// over a MergeTree on each shard. It holds the manifest, and is made first and dropped last, so that the manifest
/// vouches for whatever an interruption leaves behind.
/// </summary>
internal sealed class ClickHouseTable(
    ServerUrl url, ClickHouseCluster? cluster, SampleTable table, bool synced, Variant? variant) : IBenchmarkTable
{
    private string Name => table.Name;

    private string ShardName => $"{Name}_local";

    private string ShardComment => $"A shard of {Name}, made by SciTS";

    public async Task<TableState> InspectAsync(CancellationToken cancel)
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        ListedTable? found = (await entry.FindTablesAsync([Name], cancel)).SingleOrDefault();
        List<ListedTable> onShards = [];
        if (cluster is not null)
        {
            await OnEachShardAsync(
                async shard =>
                    onShards.AddRange(await shard.FindTablesAsync(shard.Url == url ? [ShardName] : [Name, ShardName], cancel)),
                cancel);
        }

        bool engineFits = cluster is null ? MergeTree.IsInFamily(found?.Engine) : found?.Engine == "Distributed";
        bool mayBeOurs = engineFits && onShards.TrueForAll(IsOwnShard);
        return new TableState(
            Exists: found is not null || onShards.Count > 0,
            Manifest: mayBeOurs && found is { Comment: { Length: > 0 } comment } ? comment : null);
    }

    public async Task CreateAsync(SortOrder order, string manifest, CancellationToken cancel)
    {
        if ((await InspectAsync(cancel)).Exists)
        {
            throw DatabaseErrors.TableExists(url, table);
        }

        string columns = MergeTree.ColumnsOf(table);
        if (cluster is not null)
        {
            using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
            string engine = $"Distributed({Literal(cluster.Name)}, {Literal(url.Database)}, '{ShardName}', sensor_id)";
            await entry.CreateTableAsync(Name, $"{columns} ENGINE = {engine}", manifest, mayExist: false, cancel);
        }

        string comment = cluster is null ? manifest : ShardComment;
        await OnEachStoreAsync(
            store => variant?.Schema is [_, ..]
                ? store.CreateAsync(variant, synced, comment, cancel)
                : store.CreateAsync(columns, order, synced, comment, cancel),
            cancel);
        if (cluster is not null && variant?.Schema is [_, ..])
        {
            await TakeTypesOfShardsAsync(cancel);
        }
    }

    public async Task<string> DescribeAsync(CancellationToken cancel)
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        List<string> definitions = [await entry.DescribeTableAsync(Name, cancel)];
        await OnEachStoreAsync(async store => definitions.Add(await store.DescribeAsync(cancel)), cancel);
        return string.Join('\n', definitions.Distinct());
    }

    public async Task SetManifestAsync(string manifest, CancellationToken cancel)
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        await entry.ExecuteAsync($"ALTER TABLE {TableIn(url, Name)} MODIFY COMMENT {Literal(manifest)}", cancel);
    }

    public async Task<IReadOnlyList<SliceChecksum>> ChecksumAsync(long sliceLength, TimeRange? within, CancellationToken cancel)
    {
        string query = $"""
            SELECT toUnixTimestamp64Micro({Queries.Bucket(sliceLength)}) AS slice,
                   count(),
                   {table.EachValue(SumOfBits)}
            FROM {TableIn(url, Name)} {Queries.Within(within)}
            GROUP BY slice
            ORDER BY slice
            """;
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        return (await entry.QueryAsync(query, cancel)).ToChecksums();

        static string SumOfBits(string column) =>
            $"sum(bitXor(reinterpretAsUInt64(toFloat64({column})), bitShiftLeft(toUInt64(sensor_id), 32)))";
    }

    public async Task<long?> FindNewestAsync(CancellationToken cancel)
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        string query = $"SELECT toUnixTimestamp64Micro(max(time)) FROM {TableIn(url, Name)} HAVING count() > 0";
        return await entry.QueryAsync(query, cancel) is [[string newest]] ? TextRows.ToInt64(newest) : null;
    }

    public async Task<DiskUsage> SettleAsync(TimeSpan patience, CancellationToken cancel)
    {
        var clock = Stopwatch.StartNew();
        bool settled = await TimeLimit.TryAsync(
            patience, limited => OnEachStoreAsync(store => store.MergeAsync(limited), limited), cancel);
        TimeSpan merging = clock.Elapsed;

        // Parts that outlast the wait do not count in the size, so that is right either way.
        await TimeLimit.TryAsync(
            patience - merging, limited => OnEachStoreAsync(store => store.DeleteReplacedPartsAsync(limited), limited), cancel);
        long bytes = 0;
        await OnEachStoreAsync(async store => bytes += await store.MeasureAsync(cancel), cancel);
        return new DiskUsage(bytes, settled) { Watched = clock.Elapsed - merging };
    }

    public async Task DropAsync(CancellationToken cancel)
    {
        await OnEachStoreAsync(store => store.DropAsync(cancel), cancel);
        if (cluster is not null)
        {
            using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
            await entry.DropTableAsync(Name, cancel);
        }
    }

    /// <summary>A Distributed table cannot merge the shards' aggregates unless its columns have their types.</summary>
    private async Task TakeTypesOfShardsAsync(CancellationToken cancel)
    {
        List<string[]> columns = [];
        await OnEachStoreAsync(async store => columns = await store.ListColumnsAsync(cancel), cancel);
        IEnumerable<string> changes = columns.Select(column => $"MODIFY COLUMN IF EXISTS {Identifier(column[0])} {column[1]}");
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        await entry.ExecuteAsync($"ALTER TABLE {TableIn(url, Name)} {string.Join(", ", changes)}", cancel);
    }

    private bool IsOwnShard(ListedTable found) =>
        found.Name == ShardName && MergeTree.IsInFamily(found.Engine) && found.Comment == ShardComment;

    private Task OnEachStoreAsync(Func<MergeTree, Task> work, CancellationToken cancel) =>
        OnEachShardAsync(shard => work(new MergeTree(shard, cluster is null ? Name : ShardName)), cancel);

    /// <summary>A lone server is its own only shard.</summary>
    private async Task OnEachShardAsync(Func<ClickHouseSession, Task> work, CancellationToken cancel)
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        ServerUrl[] shards = [url];
        if (cluster is not null)
        {
            shards = await cluster.FindShardsAsync(entry, cancel);
        }

        foreach (ServerUrl address in shards)
        {
            if (address == url)
            {
                await work(entry);
                continue;
            }

            using ClickHouseSession other = await ClickHouseSession.OpenAsync(address, cancel);
            await work(other);
        }
    }
}
