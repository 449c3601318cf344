namespace SciTS.Databases.Tests;

/// <summary>The databases that move a cursor in the rows' transaction.</summary>
public abstract class CursorFamilyTest(string name) : OneDatabaseMonitoringTest(name)
{
    [Fact]
    public Task A_refused_row_costs_no_other() => AssertOnlyRefusedRowsAreLostAsync(reopens: false);

    [Fact]
    public async Task Of_a_delivery_that_holds_the_cursor_only_the_rest_is_stored()
    {
        await using IMonitoringWriter writer = await OpenAsync();

        await WriteAsync(writer, 0, 6);
        await WriteAsync(writer, 2, 10);
        await WriteAsync(writer, 3, 5);
        await WriteEventsAsync(writer, 0, Events(0, 6));
        await WriteEventsAsync(writer, 2, Events(2, 10));

        Assert.Equal(Rows(0, 10), await SamplesAsync());
        Assert.Equal(Events(0, 10), await EventsAsync());
    }

    [Fact]
    public async Task A_delivery_that_spans_years_and_is_refused_at_its_end_is_stored_once()
    {
        AnswerRow[] weekly = [.. Ids(0, 70).Select(week => new AnswerRow(T0 + (week * 7 * Micros.Day), 1, week))];
        await using IMonitoringWriter writer = await OpenAsync();
        await Scratch.RefuseSamplesAsync(69);

        await AssertFailsAsync(DatabaseFault.Refused, "constraint", WriteAsync(writer, new DeliveryKey("s", 0, 70), weekly));
        await WriteAsync(writer, new DeliveryKey("s", 0, 35), weekly[..35]);
        await WriteAsync(writer, new DeliveryKey("s", 35, 69), weekly[35..69]);

        Assert.Equal(weekly[..69], await SamplesAsync());
    }

    [Fact]
    public async Task The_cursor_of_format_1_is_heeded()
    {
        await MakeFormat1Async();
        await using IMonitoringWriter writer = await OpenAsync();

        await WriteAsync(writer, 1, 2);

        Assert.Equal(Rows(1, 2), await SamplesAsync());
    }

    protected Task MakeFormat1Async(string time, string partitioning = "", string afterwards = "") => Scratch.ExecuteAsync($"""
        CREATE TABLE scits_cursors (target text, stream text, next_row bigint NOT NULL, PRIMARY KEY (target, stream));
        CREATE TABLE samples (time {time} NOT NULL, sensor_id bigint NOT NULL, value double precision NOT NULL) {partitioning};
        CREATE TABLE events (
            time {time} NOT NULL, sensor_id bigint NOT NULL, kind text NOT NULL, status bigint NOT NULL, text text NOT NULL)
            {partitioning};
        CREATE TABLE sensors (
            sensor_id bigint PRIMARY KEY, name text NOT NULL, source text NOT NULL, node text NOT NULL, unit text NOT NULL);
        {afterwards}
        COMMENT ON TABLE scits_cursors IS 'SciTS monitoring format 1';
        COMMENT ON TABLE samples IS 'SciTS monitoring format 1';
        COMMENT ON TABLE events IS 'SciTS monitoring format 1';
        COMMENT ON TABLE sensors IS 'SciTS monitoring format 1';
        INSERT INTO scits_cursors VALUES ('samples', 's-0', 2);
        INSERT INTO samples VALUES ('2022-01-01T00:00:01Z', 1, 1);
        INSERT INTO events VALUES ('2022-01-01T00:00:00Z', 1, 'bad', 2147483648, 'cold');
        INSERT INTO sensors VALUES (1, 'cryo.t1', 'plant', 'ns=2;s=T1', 'K')
        """);
}

public abstract class PostgresMonitoringFamilyTest(string name) : CursorFamilyTest(name)
{
    [Theory]
    [InlineData("COPY samples", false)]
    [InlineData("SET next_row = 8", false)]
    [InlineData("COMMIT", true)]
    public Task A_lost_answer_doubles_nothing(string marker, bool wasStored) =>
        AssertALostAnswerIsHarmlessAsync(marker, wasStored);

    [Theory]
    [InlineData("disk_full", DatabaseFault.Unavailable)]
    [InlineData("deadlock_detected", DatabaseFault.Unavailable)]
    [InlineData("read_only_sql_transaction", DatabaseFault.Setup)]
    [InlineData("program_limit_exceeded", DatabaseFault.Setup)]
    [InlineData("check_violation", DatabaseFault.Setup)]
    [InlineData("raise_exception", DatabaseFault.Setup)]
    [InlineData("numeric_value_out_of_range", DatabaseFault.Refused)]
    public async Task Only_an_error_about_a_row_is_a_refusal(string condition, DatabaseFault fault)
    {
        await using IMonitoringWriter writer = await OpenAsync();
        await AddTriggerAsync($"RAISE {condition}");

        await AssertFailsAsync(fault, condition, WriteAsync(writer, 0, 1));
    }

    [Fact]
    public async Task Commits_are_synchronous_whatever_the_databases_default()
    {
        await Scratch.ExecuteAsync(
            "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database()); END $$");
        await using IMonitoringWriter writer = await OpenAsync();
        await AddTriggerAsync("RAISE 'commit is %', current_setting('synchronous_commit')");

        await AssertFailsAsync(DatabaseFault.Setup, "commit is on", WriteAsync(writer, 0, 1));
    }

    private Task AddTriggerAsync(string statement) => Scratch.ExecuteAsync($"""
        CREATE FUNCTION complain() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {statement}; END $$;
        CREATE TRIGGER complain AFTER INSERT ON samples FOR EACH ROW EXECUTE FUNCTION complain()
        """);
}

public sealed class PostgresMonitoringTests() : PostgresMonitoringFamilyTest("postgres")
{
    protected override Task MakeFormat1Async() => MakeFormat1Async("timestamptz", "PARTITION BY RANGE (time)", """
        CREATE TABLE samples_202201 PARTITION OF samples FOR VALUES FROM ('2022-01-01T00:00:00Z') TO ('2022-02-01T00:00:00Z');
        CREATE TABLE events_202201 PARTITION OF events FOR VALUES FROM ('2022-01-01T00:00:00Z') TO ('2022-02-01T00:00:00Z');
        """);
}

public sealed class TimescaleMonitoringTests() : PostgresMonitoringFamilyTest("timescale")
{
    protected override Task MakeFormat1Async() => MakeFormat1Async("timestamptz", afterwards: """
        SELECT create_hypertable('samples', 'time', chunk_time_interval => INTERVAL '7 days');
        SELECT create_hypertable('events', 'time', chunk_time_interval => INTERVAL '7 days');
        """);
}

[Trait("Suite", "Fast")]
public sealed class DuckDbMonitoringTests() : CursorFamilyTest("duckdb")
{
    [Fact]
    public async Task Reading_makes_no_file()
    {
        using var folder = new TempFolder();
        IMonitoringDatabase missing = TestDatabases.ResolveMonitoring("duckdb:a.duckdb", folder.Path);

        await AssertFailsAsync(DatabaseFault.Setup, "does not exist", missing.OpenMonitoringReaderAsync(default));

        Assert.Empty(Directory.GetFileSystemEntries(folder.Path));
    }

    [Theory]
    [InlineData("null")]
    [InlineData("duckdb")]
    public void A_database_that_keeps_nothing_is_bad_input(string url) =>
        Assert.Contains(
            "duckdb:monitor.duckdb", Assert.Throws<BadInputException>(() => TestDatabases.ResolveMonitoring(url)).Message);

    [Fact]
    public void The_gateway_gets_no_way_to_drop_a_table() => Assert.False(Database is IBenchmarkDatabase);

    protected override Task MakeFormat1Async() => MakeFormat1Async("timestamp");
}
