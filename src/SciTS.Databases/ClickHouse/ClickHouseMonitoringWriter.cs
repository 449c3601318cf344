using SciTS.Databases.Monitoring;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.ClickHouse;

/// <summary>
/// Writes to each shard directly, since through a Distributed table nobody learns which shards have their share.
/// </summary>
internal sealed class ClickHouseMonitoringWriter : MonitoringWriter
{
    private static readonly (string Name, object Value)[] Settings =
        [.. ClickHouseWriter.Settings, ClickHouseReader.LongQueries, ("insert_deduplicate", 1)];

    private readonly List<ShardWriter> shards = [];

    public async Task ConnectAsync(ServerUrl url, ClickHouseCluster? cluster, CancellationToken cancel)
    {
        var schema = new ClickHouseSchema(cluster);
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(url, cancel);
        ServerUrl[] addresses = cluster is null ? [url] : await cluster.FindShardsAsync(entry, cancel);
        foreach (ServerUrl address in addresses)
        {
            int number = shards.Count;
            ClickHouseSession session = await ClickHouseSession.OpenAsync(address, Settings, cancel);
            shards.Add(new ShardWriter(session, schema, holdsSensor: id => id % addresses.Length == number));
        }

        await schema.CreateMissingAsync(entry, shards.Select(shard => shard.Session), cancel);
    }

    public override ValueTask DisposeAsync()
    {
        shards.ForEach(shard => shard.Dispose());
        return ValueTask.CompletedTask;
    }

    protected override async Task StoreAsync(DeliveryRows rows, CancellationToken cancel)
    {
        // A refusal is passed on only if the outcome on every shard is known.
        DatabaseException?[] refusals = await Task.WhenAll(shards.Select(TryAsync));
        if (Array.Find(refusals, refusal => refusal is not null) is { } first)
        {
            await Task.WhenAll(
                shards.Where((_, number) => refusals[number] is null).Select(shard => shard.MoveCursorAsync(rows, cancel)));
            throw first;
        }

        async Task<DatabaseException?> TryAsync(ShardWriter shard)
        {
            try
            {
                await shard.StoreAsync(rows, cancel);
                return null;
            }
            catch (DatabaseException error) when (BlamesRow(error))
            {
                return error;
            }
        }
    }

    protected override async Task<string?[]> FindRefusedAsync(DeliveryRows rows, CancellationToken cancel)
    {
        string?[] reasons = new string?[rows.Count];
        await Task.WhenAll(shards.Select(shard => shard.FindRefusedAsync(rows, reasons, cancel)));
        return reasons;
    }

    protected override async Task<List<SensorInfo>> FindSensorsAsync(long[] ids, CancellationToken cancel) =>
        [.. (await Task.WhenAll(shards.Select(shard => shard.FindSensorsAsync(ids, cancel)))).SelectMany(found => found)];

    protected override Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel) =>
        Task.WhenAll(shards.Select(shard => shard.SaveSensorsAsync(sensors, cancel)));

    protected override Task RemoveAsync(TimeRange range, CancellationToken cancel) =>
        Task.WhenAll(shards.Select(shard => shard.DropMonthsAsync(range, cancel)));

    /// <summary>
    /// A table's constraints are checked before any row is stored, but a materialized view may fail after that.
    /// </summary>
    protected override bool BlamesRow(DatabaseException error) =>
        error.InnerException is ServerErrorException { Message: var text }
        && text.Contains("(VIOLATED_CONSTRAINT)", StringComparison.Ordinal)
        && !text.Contains("while pushing to view", StringComparison.Ordinal);
}
