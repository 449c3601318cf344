using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Upstream.Tables;

namespace SciTS.Upstream.Tests;

public sealed class TableTests : VerbTest
{
    private const long Start = 1_640_995_200 * Micros.Second;

    /// <summary>A single window, which is the whole of the first day.</summary>
    private static readonly string[] OneDay =
        ["DaySpan=1", "DurationMinutes=1440", "TestRetries=1", "ClientNumberOptions=1", "BatchSizeOptions=600"];

    [Theory]
    [MemberData(nameof(EachDatabase))]
    public async Task Tables_that_verbs_make_are_verified_from_call_to_call(string name)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
        string v2 = UpstreamConfig.V2With(
            "TestRetries=1", "ClientNumberOptions=2", "DataDimensionsNrOptions=3", "MixedWLPercentageOptions=33");
        foreach (string verb in new[] { "populateShort+0.1", "mixed-LimitedQueries", "read", "consecutive irregular" })
        {
            AssertVerified(await RunAsync(verb, v2, database.Url));
        }

        AssertVerified(
            await RunAsync(
                "consecutive", UpstreamConfig.With([.. OneDay, "QueryType=All", "MinValue=2000000000"]), database.Url));
        Assert.Equal(600, await database.CountRowsAsync());
    }

    [Theory]
    [InlineData("clickhouse")]
    [InlineData("influxdb")]
    [InlineData("timescale")]
    [InlineData("postgres")]
    public async Task Tables_that_the_original_filled_are_read_unverified_and_appended_to(string name)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
        await OriginalTables.FillAsync(database, name);
        string v1 = UpstreamConfig.With(
            [.. OneDay, "QueryType=All", "SensorsFilter=0,1", "SensorID=1", "FirstSensorID=0", "SecondSensorID=1"]);
        string v2 = UpstreamConfig.V2With(
            [.. OneDay, "DataDimensionsNrOptions=2", "SensorsFilter=All", "FirstSensorID=0", "SecondSensorID=1"]);

        RunResult first = await RunAsync("read", v1, database.Url), second = await RunAsync("read", v2, database.Url);
        AssertUnverified(first, "no verb of SciTS made the table");
        AssertUnverified(second, "no verb of SciTS made the table");
        Assert.Equal([3, 3, 2, 1, 1, 1], first.Steps.Select(step => step.Rows));
        Assert.Equal([2, 2, 1, 1, 1, 1], second.Steps.Select(step => step.Rows));

        AssertVerified(await RunAsync("write", v1, database.Url));
        AssertVerified(await RunAsync("write", v2, database.Url));
        Assert.Equal(3 + 600, await database.CountRowsAsync());
        Assert.Equal("01/01/2022 00:00:20", Cells("MetricsWrite.csv", "StartDate").Single());
        Assert.Null((await TestDatabases.Resolve(database.Url).Table.InspectAsync(default)).Manifest);
    }

    [Fact]
    public async Task Rows_that_others_changed_or_removed_are_not_held_against_the_database()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        string config = UpstreamConfig.With(OneDay);
        AssertVerified(await RunAsync("write", config, database.Url));

        await database.ChangeValueAsync(Start, sensor: 2, value: 42);
        AssertUnverified(await RunAsync("read", config, database.Url), "rows have been added, changed or removed");

        await database.ExecuteAsync("TRUNCATE sensor_data");
        AssertVerified(await RunAsync("consecutive", config, database.Url));
    }

    [Fact]
    public async Task A_day_that_was_deleted_and_filled_again_is_expected_once()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        string config = UpstreamConfig.With([.. OneDay, "SensorNumber=3"]);
        AssertVerified(await RunAsync("populate+0", config, database.Url));
        AssertVerified(await RunAsync("populate+1", config, database.Url));
        await database.ExecuteAsync("DELETE FROM sensor_data WHERE time < '2022-01-02Z'");

        AssertVerified(await RunAsync("populate+0", config, database.Url));
        AssertVerified(await RunAsync("read", config, database.Url));
    }

    [Fact]
    public async Task A_wrong_answer_and_a_wrong_row_are_found()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        string config = UpstreamConfig.With([.. OneDay, "QueryType=STDDevQuery"]);
        AssertVerified(await RunAsync("consecutive", config, database.Url));
        await database.ExecuteAsync("""
            CREATE AGGREGATE public.stddev_samp(float8) (SFUNC = float8pl, STYPE = float8);
            DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET search_path = public, pg_catalog', current_database()); END $$;
            CREATE FUNCTION halve() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.value := NEW.value / 2; RETURN NEW; END $$;
            CREATE TRIGGER halving BEFORE INSERT ON sensor_data FOR EACH ROW EXECUTE FUNCTION halve()
            """);

        Assert.Contains("Row 1 differs", Assert.Single((await RunAsync("read", config, database.Url)).WrongAnswers()));
        Assert.Contains(
            "checksum of its 600 rows is wrong", Assert.Single((await RunAsync("write", config, database.Url)).WrongAnswers()));
    }

    [Fact]
    public async Task Time_that_was_written_twice_or_with_failures_is_unverified_and_failures_have_no_latency()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        string config = UpstreamConfig.V2With([.. OneDay, "DataDimensionsNrOptions=1"]);
        AssertVerified(await RunAsync("populateShort+0.05", config, database.Url));
        Assert.False((await RunAsync("populateShort+0.05", config, database.Url)).Steps.Single().Verified);
        Assert.Contains("already has rows", Assert.Single(Warnings));
        AssertUnverified(await RunAsync("read", config, database.Url), "their windows cover time that was written twice");

        await database.ExecuteAsync("ALTER TABLE sensor_data_dim_1_regular ADD CHECK (dim_0 > 1) NOT VALID");
        Assert.Contains("check constraint", Assert.Single((await RunAsync("write", config, database.Url)).Errors()));
        Assert.Equal("0 600  ", Cells("MetricsWrite.csv", "SucceededDataPoints FailedDataPoints Latency ClientLatency")[^1]);
    }

    [Fact]
    public async Task Verbs_and_workloads_leave_each_others_tables_alone()
    {
        string config = UpstreamConfig.With(OneDay), url = $"duckdb:{Folder.PathOf("verbs.duckdb")}";
        Assert.Contains(
            "has no table sensor_data; fill it",
            (await Assert.ThrowsAsync<DatabaseException>(() => RunAsync("read", config, url))).Message);

        AssertVerified(await RunAsync("populate", config, url));
        Assert.False(File.Exists(Folder.PathOf("Metrics")));
        Assert.Contains("left untouched", (await ScitsAsync("run", "App.config", "--db", url)).Expect(1).Errors);

        (await ScitsAsync("run", "App.config", "--db", "duckdb:kept.duckdb", "--keep")).Expect(0);
        url = $"duckdb:{Folder.PathOf("kept.duckdb")}";
        Assert.Contains(
            "belongs to scits run", (await Assert.ThrowsAsync<DatabaseException>(() => RunAsync("write", config, url))).Message);
    }

    [Fact]
    public void A_ledger_of_format_1_still_names_the_same_values()
    {
        VerbLedger ledger = VerbLedger.Parse("""
            {"scitsLedger":1,"stretches":[{"range":{"from":0,"to":2000000},
            "data":{"sensors":1,"startMicros":0,"periodMicros":1000000,"rows":2,
            "dimensions":2,"generator":"fraction","seed":7,"timestamps":"regular","latePercent":0,"latePeriods":0}},
            {"range":{"from":5000000,"to":6000000}}]}
            """)!;
        var query = new RawQuery(new TimeRange(1, 5_000_000), [1]) { AllDimensions = true };

        Assert.Equal((true, false), (ledger.Knows(query.Range), ledger.Knows(query.Range with { To = 5_000_001 })));
        Assert.Equal(
            [0.609394524568175, 0.5454684621884206],
            ledger.OracleFor(query.Range, 2).Answer(query).Select(row => row.Row.Value!.Value));
    }

    [Fact]
    public void A_long_ledger_forgets_its_oldest_rows_and_stays_small()
    {
        var data = new DataSpec
        {
            Sensors = 10_000_000,
            StartMicros = 0,
            PeriodMicros = Micros.Day,
            Rows = 10_000_000,
            Seed = long.MaxValue,
        };
        VerbLedger ledger = Enumerable.Range(0, 500)
            .Aggregate(VerbLedger.Empty, (all, day) => all.With(AppendedRange.Of(data with { StartMicros = day * Micros.Day })));

        Assert.InRange(ledger.ToJson().Length, 0, 40_000);
        Assert.Equal(
            Enumerable.Range(401, 99),
            Enumerable.Range(0, 500).Where(day => ledger.Knows(new TimeRange(day * Micros.Day, (day + 1) * Micros.Day))));
    }
}
