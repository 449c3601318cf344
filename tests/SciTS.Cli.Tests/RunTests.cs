using System.Text.Json.Nodes;
using Npgsql;

namespace SciTS.Cli.Tests;

public class RunTests : CliTest
{
    private static readonly string[] Functions = ["avg", "min", "max", "sum", "count", "stddev"];

    [Fact]
    public async Task The_quickstart_runs_on_a_real_dotnet_8_runtime()
    {
        string dotnet8 = Environment.GetEnvironmentVariable("SCITS_DOTNET8")
            ?? throw new InvalidOperationException("Run the tests with make test.");
        string[] arguments =
        [
            Path.Combine(AppContext.BaseDirectory, "scits.dll"),
            "run",
            Repository.PathOf("workloads/quickstart.xml"),
            "--out",
            "out",
        ];
        using var scits = new ChildProcess(dotnet8, arguments, Folder.Path, ("DOTNET_TieredCompilation", null));

        Finished run = (await scits.FinishAsync()).Expect(0);

        Assert.StartsWith(".NET 8.", (string)Results["machine"]!["runtime"]!);
        Assert.Equal(["ingestion", "Q1", "Q2", "Q3", "Q4", "Q5"], Steps.Select(step => (string)step["kind"]!).Distinct());
        Assert.All(Steps, AssertVerified);
        Assert.Equal(9, run.Output.Split("verified").Length - 1);
        Assert.DoesNotContain('\u001b', run.Output + run.Errors);
        Assert.Equal(1 + (2 * (288 + 72)) + (5 * 20), File.ReadAllLines(Folder.PathOf("out/operations.csv")).Length);
    }

    [Theory]
    [InlineData("uniform", "SensorTime")]
    [InlineData("signal", "TimeSensor")]
    public async Task All_seven_databases_answer_alike_in_Kathmandu_in_German(string generator, string order)
    {
        string queries = string.Concat(
            from type in "345"
            from function in Functions
            select $"<Query QueryType='Q{type}' Function='{function}' AggregationIntervalHour='0.35' DurationMinutes='200'/>");
        string workload = Workload($"""
            <Data SensorNumber="30" StartTime="2022-03-26T22:10:00.5+01:00" DaySpan="0.5" Period="10m"
                  Generator="{generator}" SortOrder="{order}"/>
            <Ingestion BatchSizeOptions="333" ClientNumberOptions="1,3"/>
            <Query QueryType="Q1"/>
            <Query QueryType="Q2" MinValue="250.5" MaxValue="2000000000" DurationMinutes="600"/>
            {queries}
            """);

        (await ScitsAsync(
            [
                "run", workload, .. await DbOptionsAsync(AllDatabases),
                "--set", "TestRetries=3", "--set", "Warmup=1", "--out", "out",
            ],
            ("TZ", "Asia/Kathmandu"), ("LC_ALL", "de_DE.UTF-8"), ("LANG", "de_DE.UTF-8"))).Expect(0);

        Assert.Equal(AllDatabases, Runs.Select(run => (string)run["database"]!));
        Assert.Equal(7 * 22, Steps.Length);
        Assert.All(Steps, AssertVerified);
        Assert.Single(Runs.Select(run => string.Join(' ', StepsOf(run).Select(step => (long)step["rows"]!))).Distinct());
        Assert.All(Runs, run => Assert.True((double)run["storage"]!["bytesPerSample"]! > 0 && run["ddl"] is not null));
        Assert.All(Runs, run => Assert.True((bool)StepsOf(run)[1]["settling"]!["finished"]!));
        Assert.Equal(["victoriametrics"], Runs.Where(run => !(bool)run["durable"]!).Select(run => (string)run["database"]!));
        Assert.All(
            Runs.Where(run => Servers.Contains((string)run["database"]!)),
            run => Assert.NotNull(StepsOf(run)[0]["serverCpuSecondsPerMillionRows"]));
    }

    [Fact]
    public async Task A_mixed_run_with_late_data_is_verified_everywhere()
    {
        string[] databases = TestDatabases.Names(test => test.Kind.Has(Capability.ImmediateReads));
        (await RunAsync([
            Repository.PathOf("workloads/mixed.xml"), .. await DbOptionsAsync(databases),
            "--set", "SensorNumber=50", "--set", "BatchSizeOptions=130",
            "--set", "Rate=2400", "--set", "ThinkTime=10ms", "--repeat", "1"])).Expect(0);

        Assert.Equal(7 * 6, Steps.Length);
        Assert.All(Steps, AssertVerified);
        Assert.All(Runs, run => Assert.True((double)StepsOf(run)[0]["visibilityMs"]!["min"]! > 0));
    }

    [Fact]
    public async Task A_database_that_rounds_and_shows_its_writes_late_is_not_called_wrong_and_the_report_says_by_how_much()
    {
        string workload = Workload("""
            <Data SensorNumber="5" DaySpan="0.00001" Period="0.4ms" Generator="fraction" Timestamps="irregular"/>
            <Mixed BatchSizeOptions="50" Rate="1400" QueryClients="3" ThinkTime="20ms">
              <Query QueryType="Q1"/>
              <Query QueryType="Q6"/>
              <Query QueryType="Q9" AggregationIntervalHour="0.00001"/>
            </Mixed>
            """);

        (await RunAsync([workload, .. await DbOptionsAsync("victoriametrics")])).Expect(0);

        Assert.Equal(4, Steps.Length);
        Assert.All(Steps, AssertVerified);
        Assert.True((double)Steps[0]["visibilityMs"]!["max"]! > 100);
        Assert.Contains("differs by at most 1e-11 of", File.ReadAllText(Folder.PathOf("out/report.html")));
    }

    [Theory]
    [InlineData("RangeQueryRawData", "influxdb")]
    [InlineData("OutOfRangeQuery", "timescale")]
    [InlineData("STDDevQuery", "postgres")]
    [InlineData("Agg", "clickhouse")]
    public async Task A_config_of_the_original_runs_ingestion_and_then_its_query(string query, string database)
    {
        string config = Folder.Write("App.config", UpstreamConfig.With("QueryType=" + query));
        (await RunAsync([config, .. await DbOptionsAsync(database), "--set", "BatchSizeOptions=1000"])).Expect(0);

        Assert.Equal([6_000, 12_000], Steps[..2].Select(step => (long)step["rows"]!));
        Assert.All(Steps[2..], step => Assert.Equal(2, (long)step["operations"]!));
        Assert.All(Steps, AssertVerified);
    }

    [Fact]
    public async Task A_kept_table_is_reused_only_for_the_same_data_and_dropped_without_keep()
    {
        string workload = Workload("<Data SensorNumber='10'/><Query QueryType='Q1'/>");
        string[] run = [workload, "--db", "duckdb:kept.duckdb"];

        Assert.Contains("loading", (await RunAsync([.. run, "--keep"])).Expect(0).Errors);
        Assert.DoesNotContain("loading", (await RunAsync([.. run, "--keep"])).Expect(0).Errors);
        Assert.Contains("loading", (await RunAsync([.. run, "--set", "Seed=2"])).Expect(0).Errors);
        Assert.Contains("loading", (await RunAsync([.. run, "--set", "Seed=2"])).Expect(0).Errors);
    }

    [Fact]
    public async Task Null_takes_the_rows_and_claims_no_check()
    {
        (await RunAsync(Workload("<Data SensorNumber='10'/><Ingestion/><Query QueryType='Q1'/>"), "--db", "null")).Expect(0);
        JsonNode step = Assert.Single(Steps);
        Assert.Equal((14_400, false), ((long)step["rows"]!, (bool)step["verified"]!));
    }

    [Fact]
    public async Task Limits_that_match_everything_or_nothing_are_warned_of()
    {
        Finished run = await RunAsync(Workload("""
            <Data SensorNumber="10"/>
            <Query QueryType="Q2" MinValue="0" MaxValue="0"/>
            <Query QueryType="Q2" MinValue="-1" MaxValue="3e9"/>
            """));
        Assert.Contains("1h. Every bucket was out of range", run.Expect(0).Errors);
        Assert.Contains("#2. Every answer was empty", run.Errors);
    }

    [Fact]
    public async Task The_cold_command_runs_before_each_timed_query_and_must_succeed()
    {
        string workload = Workload("<Data SensorNumber='10'/><Query QueryType='Q1' TestRetries='3'/>");

        Finished run = await RunAsync(workload, "--cold", "echo $SCITS_DATABASE >> calls; echo chatter");
        Assert.DoesNotContain("chatter", run.Expect(0).Output);
        Assert.Equal("duckdb\nduckdb\nduckdb\n", File.ReadAllText(Folder.PathOf("calls")));
        Assert.Equal("cold", (string)Steps[0]["cache"]!);

        Assert.Contains("ended with exit code 7", (await RunAsync(workload, "--cold", "exit 7")).Expect(1).Errors);
        Assert.False((bool)Steps[0]["verified"]!);
    }

    [Fact]
    public async Task A_server_that_is_still_at_work_after_the_cold_command_gets_a_warning()
    {
        await using var server = new KillableServer("postgres");
        Uri url = await server.CreateAsync();
        string workload = Workload("<Data SensorNumber='10'/><Query QueryType='Q1' TestRetries='5'/>");
        string[] run = [workload, "--db", $"{url}", "--cold", "true"];
        Assert.DoesNotContain("still at work", (await RunAsync(run)).Expect(0).Errors);

        await using var source = NpgsqlDataSource.Create($"Host={url.Host};Port={url.Port};Username=scits;Password=scits");
        using var stop = new CancellationTokenSource();
        Task working = Task.WhenAll(KeepBusyAsync(), KeepBusyAsync());
        Finished busy = await RunAsync(run);
        await stop.CancelAsync();
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => working);

        Assert.Contains("still at work", busy.Expect(0).Errors);
        Assert.Contains("still at work", (string)Steps[0]["warnings"]![0]!);

        async Task KeepBusyAsync()
        {
            await using NpgsqlCommand loop = source.CreateCommand("DO 'BEGIN LOOP END LOOP; END'");
            loop.CommandTimeout = 0;
            await loop.ExecuteNonQueryAsync(stop.Token);
        }
    }

    [Fact]
    public async Task Size_finds_a_rate_that_holds_and_says_no_to_a_target_that_nothing_meets()
    {
        string[] size = ["size", "--sensors", "1", "--rate", "20000", "--trial", "2s", "--db", "duckdb"];
        Assert.Matches(@"duckdb .*\dx .* [kMGT]B .* yes", (await ScitsAsync([.. size, "--p99", "30s"])).Expect(0).Output);
        Assert.Matches(@"duckdb .* - .* no", (await ScitsAsync([.. size, "--p99", "1us"])).Expect(0).Output);
    }
}
