using SciTS.Databases;
using SciTS.Databases.ClickHouse;
using SciTS.Databases.Sql;
using static System.FormattableString;

namespace SciTS.Testing;

internal sealed class ScratchClickHouse(string name, string database)
    : ScratchServer(Find(ClickHouseDatabase.Kind, name), database)
{
    public ServerUrl[] Shards { get; private set; } = [];

    private string QuotedName => ClickHouseSql.Identifier(Address.Database);

    public static async Task ExecuteAsync(ServerUrl server, string sql)
    {
        using ClickHouseSession session = await ClickHouseSession.OpenAsync(server, [("database", server.Database)], default);
        await session.ExecuteAsync(sql, default);
    }

    public override Task ExecuteAsync(string nativeStatement) => ExecuteAsync(Address, nativeStatement);

    public override Task AddForeignTableAsync() => ExecuteAsync("""
        CREATE TABLE sensor_data ENGINE = MergeTree ORDER BY time
        AS SELECT toDateTime64('2020-01-01', 6, 'UTC') AS time, toInt64(1) AS sensor_id, toFloat64(42) AS value
        """);

    public override async Task<long> CountRowsAsync()
    {
        using ClickHouseSession session = await ClickHouseSession.OpenAsync(Address, default);
        return TextRows.ToInt64((await session.QueryAsync($"SELECT count() FROM {QuotedName}.sensor_data", default))[0][0]);
    }

    public override Task ChangeValueAsync(long time, long sensor, double value)
    {
        string update = Invariant($"""
            ALTER TABLE {(ClickHouseCluster.Of(Address) is null ? "sensor_data" : "sensor_data_local")}
            UPDATE value = {value:R} WHERE sensor_id = {sensor} AND toUnixTimestamp64Micro(time) = {time}
            SETTINGS mutations_sync = 1
            """);
        return Task.WhenAll(Shards.Select(shard => ExecuteAsync(shard, update)));
    }

    public override Task RefuseSamplesAsync(double value) => Task.WhenAll(Shards.Select(shard => ExecuteAsync(shard, Invariant($"""
        ALTER TABLE {new ClickHouseSchema(ClickHouseCluster.Of(Address)).StoreOf("samples")}
        ADD CONSTRAINT not_{BitConverter.DoubleToUInt64Bits(value)} CHECK value != {value:R}
        """))));

    private protected override async Task MakeAsync()
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(Address, default);
        Shards = ClickHouseCluster.Of(Address) is { } cluster ? await cluster.FindShardsAsync(entry, default) : [Address];
        await OnEachShardAsync($"CREATE DATABASE {QuotedName}");
    }

    private protected override Task DropAsync() => OnEachShardAsync($"DROP DATABASE IF EXISTS {QuotedName} SYNC");

    private Task OnEachShardAsync(string sql) =>
        Task.WhenAll(Shards.Select(shard => ExecuteAsync(shard with { Database = "system" }, sql)));
}
