using SciTS.Databases.ClickHouse;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;
using static System.FormattableString;

namespace SciTS.Testing;

internal sealed class ScratchClickHouse(string name, string database)
    : ScratchServer(Find(ClickHouseAdapter.Scheme, name), database)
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
        return ExecuteOnShardsAsync(update);
    }

    public override Task RefuseSamplesAsync(double value)
    {
        string constraint = Invariant($"not_{BitConverter.DoubleToUInt64Bits(value)} CHECK value != {value:R}");
        return ExecuteOnShardsAsync($"ALTER TABLE {StoreOf("samples")} ADD CONSTRAINT {constraint}");
    }

    public override Task RefuseSamplesBeforeAsync(TimeSpan age) => ExecuteOnShardsAsync(
        Invariant($"ALTER TABLE {StoreOf("samples")} ADD CONSTRAINT recent CHECK time > now() - {(long)age.TotalSeconds}"));

    public override Task DeleteSamplesAfterAsync(string time) => ExecuteOnShardsAsync($"""
        ALTER TABLE {StoreOf("samples")} DELETE WHERE time > parseDateTime64BestEffort('{time}', 6) SETTINGS mutations_sync = 1
        """);

    public override Task MarkSamplesAsync(string mark) => ExecuteAsync($"ALTER TABLE samples MODIFY COMMENT '{mark}'");

    public override Task AddForeignEventsAsync() => ExecuteAsync("CREATE TABLE events (title String) ENGINE = Log");

    public override async Task DropTableAsync(string table)
    {
        await base.DropTableAsync(table);
        await ExecuteOnShardsAsync($"DROP TABLE IF EXISTS {StoreOf(table)}");
    }

    public Task ExecuteOnShardsAsync(string sql) => Task.WhenAll(Shards.Select(shard => ExecuteAsync(shard, sql)));

    private protected override async Task MakeAsync()
    {
        using ClickHouseSession entry = await ClickHouseSession.OpenAsync(Address, default);
        Shards = ClickHouseCluster.Of(Address) is { } cluster ? await cluster.FindShardsAsync(entry, default) : [Address];
        await AdministerShardsAsync($"CREATE DATABASE {QuotedName}");
    }

    private protected override Task DropAsync() => AdministerShardsAsync($"DROP DATABASE IF EXISTS {QuotedName} SYNC");

    private string StoreOf(string table) => new ClickHouseSchema(ClickHouseCluster.Of(Address)).StoreOf(table);

    private Task AdministerShardsAsync(string sql) =>
        Task.WhenAll(Shards.Select(shard => ExecuteAsync(shard with { Database = "system" }, sql)));
}
