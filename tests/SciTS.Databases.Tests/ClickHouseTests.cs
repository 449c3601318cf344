using SciTS.Databases.ClickHouse;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Tests;

public abstract class ClickHouseFamilyTest(SharedScratchDatabases scratches, string name) : OneDatabaseTest(scratches, name)
{
    private protected ServerUrl[] Shards => ((ScratchClickHouse)Scratch).Shards;

    [Theory]
    [InlineData(SortOrder.SensorTime, "ORDER BY (sensor_id, time)")]
    [InlineData(SortOrder.TimeSensor, "ORDER BY (time, sensor_id)")]
    public Task The_table_has_daily_partitions_in_the_sort_order(SortOrder order, string key) =>
        AssertSchemaAsync(order, "ENGINE = MergeTree", "PARTITION BY toYYYYMMDD(time)", key);

    [Fact]
    public async Task A_missing_database_is_made_with_the_table()
    {
        await Task.WhenAll(Shards.Select(
            shard => ScratchClickHouse.ExecuteAsync(shard, $"DROP DATABASE {ClickHouseSql.Identifier(shard.Database)} SYNC")));

        await AssertStartsFromNothingAsync();
    }

    [Fact]
    public async Task Inserts_are_reported_as_synchronous_but_not_synced()
    {
        ServerInfo server = await Database.InspectAsync(default);

        Assert.Equal("0", server.Settings["async_insert"]);
        Assert.Equal("0", server.Settings["fsync_after_insert"]);
        Assert.False(server.Durable);
    }

    [Fact]
    public async Task On_request_the_table_syncs_its_inserts()
    {
        IBenchmarkDatabase synced = Database.Synced();
        await synced.Table.CreateAsync(SortOrder.SensorTime, Manifest, default);

        Assert.Contains("fsync_after_insert = 1, fsync_part_directory = 1", await synced.Table.DescribeAsync(default));
        Assert.True((await synced.InspectAsync(default)).Durable);
    }

    [Fact]
    public async Task Settling_ends_only_when_the_parts_that_merges_replaced_are_gone()
    {
        await LoadAsync([(At(0), 1, 1.0), (At(0), 2, 1.0)]);
        await Scratch.ExecuteAsync("""
            INSERT INTO sensor_data SELECT time, sensor_id + 2, value FROM sensor_data
            SETTINGS distributed_foreground_insert = 1
            """);

        Assert.True((await Table.SettleAsync(Patience, default)).Settled);

        foreach (ServerUrl shard in Shards)
        {
            using ClickHouseSession session = await ClickHouseSession.OpenAsync(shard, default);
            string states = $"SELECT _state FROM system.parts WHERE database = {ClickHouseSql.Literal(shard.Database)}";
            Assert.Equal([["Active"]], await session.QueryAsync(states, default));
        }
    }
}

public sealed class ClickHouseTests(SharedScratchDatabases scratches) : ClickHouseFamilyTest(scratches, "clickhouse")
{
    [Fact]
    public async Task The_native_port_is_told_from_the_HTTP_port()
    {
        using ClickHouseSession session = await ClickHouseSession.OpenAsync(Address, default);
        int nativePort = (int)TextRows.ToInt64((await session.QueryAsync("SELECT getServerPort('tcp_port')", default))[0][0]);

        await AssertFailsAsync(DatabaseFault.Setup, "native port", InspectAsync(Scratch.UrlVia(nativePort)));
    }

    [Fact]
    public async Task An_error_after_the_first_rows_fails_the_query_and_is_not_taken_for_rows()
    {
        using ClickHouseSession session = await ClickHouseSession.OpenAsync(Address, ClickHouseReader.Settings, default);
        var shape = new AnswerShape(HasTime: false, HasSensor: false, HasMax: false);
        HashSet<double?> values = [];

        await AssertFailsAsync(DatabaseFault.Refused, "too late", session.ReadAsync(
            "SELECT toFloat64(7 + throwIf(number = 1000000, 'too late')) FROM system.numbers FORMAT Native",
            body => new NativeDecoder(Address).ReadAsync(body, shape, row => values.Add(row.Value), default),
            default));

        Assert.Equal([7], values);
    }
}

public sealed class ClickHouseClusterTests(SharedScratchDatabases scratches)
    : ClickHouseFamilyTest(scratches, "clickhouse-cluster")
{
    [Fact]
    public async Task Each_shard_holds_its_own_sensors()
    {
        await LoadAsync(Ids(1, 4).SelectMany(sensor => new[] { (At(0), sensor, 1.0), (At(1), sensor, 1.0) }));

        string[] sensors = await Task.WhenAll(Shards.Select(async shard =>
        {
            using ClickHouseSession session = await ClickHouseSession.OpenAsync(shard, default);
            string table = ClickHouseSql.TableIn(shard, "sensor_data_local");
            return (await session.QueryAsync($"SELECT arraySort(groupArray(sensor_id)) FROM {table}", default))[0][0];
        }));

        Assert.Equal(["[2,2,4,4]", "[1,1,3,3]"], sensors);
    }

    [Theory]
    [InlineData("sensor_data")]
    [InlineData("sensor_data_local")]
    public async Task A_foreign_table_on_another_shard_voids_the_manifest(string name)
    {
        await Table.CreateAsync(SortOrder.SensorTime, Manifest, default);

        await ScratchClickHouse.ExecuteAsync(
            Shards[1], $"CREATE OR REPLACE TABLE {name} (a Int8) ENGINE = MergeTree ORDER BY a COMMENT 'theirs'");
        TableState besideOurs = await Table.InspectAsync(default);
        await Scratch.ExecuteAsync("DROP TABLE sensor_data");
        await Scratch.ExecuteAsync("DROP TABLE sensor_data_local");
        TableState alone = await Table.InspectAsync(default);
        await ScratchClickHouse.ExecuteAsync(Shards[1], $"DROP TABLE {name}");

        Assert.Equal(new TableState(true, null), besideOurs);
        Assert.Equal(new TableState(true, null), alone);
    }

    [Fact]
    public async Task Listed_nodes_replace_the_discovered_ones()
    {
        using var proxy = new FaultyProxy(Shards[1].Endpoint.Port);
        string url = $"{Scratch.Url}&nodes={Shards[0].Endpoint}";

        await TestDatabases.Resolve($"{url},127.0.0.1:{proxy.Port}").Table.CreateAsync(
            SortOrder.SensorTime, Manifest, default);

        Assert.True(proxy.BytesToServer > 0);
        await AssertFailsAsync(DatabaseFault.Setup, "has 2 shards", InspectAsync(url));
    }

    [Fact]
    public Task A_misspelt_cluster_is_corrected() =>
        AssertFailsAsync(DatabaseFault.Setup, "Did you mean", InspectAsync(Scratch.Url + "x"));
}
