using SciTS.Databases.Urls;

namespace SciTS.Databases.Tests;

public abstract class ClickHouseMonitoringFamilyTest(string name, string ending) : OneDatabaseMonitoringTest(name)
{
    private protected ServerUrl[] Shards => ((ScratchClickHouse)Scratch).Shards;

    [Fact]
    public Task A_lost_acknowledgement_doubles_nothing() =>
        AssertALostAnswerIsHarmlessAsync("insert_deduplication_token", wasStored: true);

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public Task A_refused_row_costs_no_other(bool reopens) => AssertOnlyRefusedRowsAreLostAsync(reopens);

    [Fact]
    public async Task A_token_that_was_recorded_without_its_part_loses_nothing()
    {
        AnswerRow[] rows = [.. Rows(0, 4), new(T0 + (40 * Micros.Day), 1, 1)];
        for (int connection = 0; connection < 3; connection++)
        {
            await using IMonitoringWriter writer = await OpenAsync();
            await WriteAsync(writer, new DeliveryKey("s", 0, 5), rows);
            if (connection == 0)
            {
                await OnEachShardAsync($"ALTER TABLE samples{ending} DELETE WHERE toMonth(time) = 1 SETTINGS mutations_sync = 1");
            }
        }

        Assert.Equal(rows, await SamplesAsync());
    }

    [Fact]
    public async Task Too_many_parts_and_a_failing_view_are_no_refusals()
    {
        await using IMonitoringWriter writer = await OpenAsync();
        await WriteAsync(writer, 0, 4);
        await OnEachShardAsync($"ALTER TABLE samples{ending} MODIFY SETTING parts_to_throw_insert = 1");
        await OnEachShardAsync(
            "CREATE TABLE copy (status UInt32, CONSTRAINT never CHECK status = 7) ENGINE = MergeTree ORDER BY status");
        await OnEachShardAsync($"CREATE MATERIALIZED VIEW copying TO copy AS SELECT status FROM events{ending}");

        await AssertFailsAsync(DatabaseFault.Unavailable, "Too many parts", WriteAsync(writer, 4, 8));
        await AssertFailsAsync(DatabaseFault.Setup, "never", WriteEventsAsync(writer, 0, Events(0, 4)));
    }

    [Fact]
    public async Task Registering_again_adds_no_rows()
    {
        await using IMonitoringWriter writer = await OpenAsync();
        await writer.RegisterAsync([new(1, "a", "plant"), new(2, "b", "plant")], default);
        await OnEachShardAsync($"ALTER TABLE sensors{ending} ADD CONSTRAINT closed CHECK sensor_id < 0");

        Assert.Empty(await writer.RegisterAsync([new(1, "a", "plant"), new(2, "b", "plant")], default));
        await AssertFailsAsync(DatabaseFault.Refused, "closed", writer.RegisterAsync([new(1, "a", "daq")], default));
    }

    protected override async Task MakeFormat1Async()
    {
        const string Mark = "COMMENT 'SciTS monitoring format 1'";
        const string Timed = "MergeTree PARTITION BY toYYYYMM(time) ORDER BY (sensor_id, time) " +
            "SETTINGS non_replicated_deduplication_window = 100000";
        (string Name, string Columns, string Engine, string Row)[] tables =
        [
            ("samples", "time DateTime64(6, 'UTC'), sensor_id Int64, value Float64", Timed, "'2022-01-01 00:00:01', 1, 1"),
            ("events", "time DateTime64(6, 'UTC'), sensor_id Int64, kind LowCardinality(String), status UInt32, text String",
                Timed, "'2022-01-01 00:00:00', 1, 'bad', 2147483648, 'cold'"),
            ("sensors", "sensor_id Int64, name String, source LowCardinality(String), node String, unit LowCardinality(String)",
                "ReplacingMergeTree ORDER BY sensor_id", "1, 'cryo.t1', 'plant', 'ns=2;s=T1', 'K'"),
        ];
        foreach ((string table, string columns, string engine, string row) in tables)
        {
            await OnEachShardAsync($"CREATE TABLE {table}{ending} ({columns}) ENGINE = {engine} {Mark}");
            await ScratchClickHouse.ExecuteAsync(Shards[^1], $"INSERT INTO {table}{ending} VALUES ({row})");
            if (Shards.Length > 1)
            {
                await Scratch.ExecuteAsync($"""
                    CREATE TABLE {table} ({columns})
                    ENGINE = Distributed(scits, currentDatabase(), {table}_local, sensor_id) {Mark}
                    """);
                await OnEachShardAsync($"""
                    CREATE TABLE IF NOT EXISTS scits_cursors (target String, stream String, next_row Int64)
                    ENGINE = ReplacingMergeTree(next_row) ORDER BY (target, stream) {Mark}
                    """);
            }
        }
    }

    private Task OnEachShardAsync(string sql) => ((ScratchClickHouse)Scratch).ExecuteOnShardsAsync(sql);
}

public sealed class ClickHouseMonitoringTests() : ClickHouseMonitoringFamilyTest("clickhouse", ending: "");

public sealed class ShardedMonitoringTests() : ClickHouseMonitoringFamilyTest("clickhouse-cluster", ending: "_local")
{
    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task A_shard_that_was_down_gets_its_share_and_the_other_no_second(bool otherRefuses)
    {
        using var proxy = new FaultyProxy(Shards[1].Endpoint.Port);
        string url = $"{Scratch.Url}&nodes={Shards[0].Endpoint},127.0.0.1:{proxy.Port}";
        await using IMonitoringWriter writer = await TestDatabases.ResolveMonitoring(url).OpenMonitoringWriterAsync(default);
        await Scratch.RefuseSamplesAsync(otherRefuses ? 2 : -1);

        proxy.Cut();
        await AssertFailsAsync(DatabaseFault.Unavailable, $"{proxy.Port}", WriteAsync(writer, 0, 4));
        List<AnswerRow> before = await SamplesAsync();
        await using IMonitoringWriter again = await OpenAsync();
        await Record.ExceptionAsync(() => WriteAsync(again, 0, 4));

        Assert.Equal(Rows(0, 4).Where(row => row.Sensor % 2 == 0 && !otherRefuses), before);
        Assert.Equal(Rows(0, 4).Where(row => row.Sensor % 2 == 1 || !otherRefuses), await SamplesAsync());
    }

    [Fact]
    public async Task Sharded_tables_are_read_but_not_written_without_their_cluster()
    {
        await (await OpenAsync()).DisposeAsync();
        IMonitoringDatabase alone = TestDatabases.ResolveMonitoring(Scratch.Url.Split('?')[0]);

        await (await alone.OpenMonitoringReaderAsync(default)).DisposeAsync();
        await AssertFailsAsync(DatabaseFault.Setup, "add ?cluster=NAME", alone.OpenMonitoringWriterAsync(default));
    }
}
