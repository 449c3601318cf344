using System.Text.Json.Nodes;

namespace SciTS.Cli.Tests;

public class VariantTests : CliTest
{
    private const string Table = "CREATE TABLE sensor_data (time timestamptz NOT NULL, sensor_id integer, value float8)";

    [Fact]
    public async Task A_covering_index_competes_beside_plain_PostgreSQL_and_wrong_texts_are_caught()
    {
        ScratchDatabase postgres = await NewDatabaseAsync("postgres");
        string workload = Folder.Write("w.xml", $$"""
            <Workload TargetDatabase="postgres,postgres-covering,wrong-function,wrong-table">
              <Variant Name="postgres-covering" Database="postgres">
                <Schema>{{Table}}; CREATE INDEX ON sensor_data (sensor_id, time) INCLUDE (value)</Schema>
                <Setting Name="work_mem" Value="64MB"/>
              </Variant>
              <Variant Name="wrong-function" Database="postgres">
                <Query QueryType="Q4">
                  SELECT {bucket} AS b, sensor_id, max(value) FROM sensor_data WHERE {filter} GROUP BY 2, 1 ORDER BY 2, 1
                </Query>
              </Variant>
              <Variant Name="wrong-table" Database="postgres"><Query QueryType="Q4">SELECT * FROM sensordata</Query></Variant>
              <Data SensorNumber="10"/>
              <Query QueryType="Q4" TestRetries="3" DurationMinutes="180"/>
            </Workload>
            """);

        Finished run = await ScitsAsync(["run", workload, "--out", "out"], ("SCITS_POSTGRES_URL", postgres.Url));

        run.Expect(3);
        Assert.Equal([null, "postgres-covering", "wrong-function", "wrong-table"], Runs.Select(each => (string?)each["name"]));
        Assert.Equal([true, true, false, false], Steps.Select(step => (bool)step["verified"]!));
        Assert.Equal([false, true, false, false], Runs.Select(each => ((string)each["ddl"]!).Contains("INCLUDE (value)")));
        Assert.Contains("Row 1 differs", (string)Steps[2]["wrongAnswer"]!);
        Assert.Contains("FROM sensordata", (string)Steps[3]["wrongAnswer"]!);
        Assert.Contains("wrong-function gave a wrong answer, so it says nothing about tuning.", run.Output);
        string page = File.ReadAllText(Folder.PathOf("out/report.html"));
        Assert.Contains("<caption>postgres-covering against postgres</caption>", page);
        Assert.Contains("SET work_mem = ", page);
    }

    [Fact]
    public async Task The_shipped_variants_of_every_database_verify_every_query_in_one_run()
    {
        string[] kinds = ["-plain", "-tuned"];
        List<string> options = [];
        foreach (string name in AllDatabases)
        {
            string url = (await NewDatabaseAsync(name)).Url;
            options.AddRange(kinds.SelectMany(kind => new[] { "--db", url.Insert(name.Length, kind) }));
        }

        string workload = Workload("""
            <Data SensorNumber="12" DaySpan="0.25" Period="7m" Timestamps="irregular" Generator="signal"/>
            <Query QueryType="Q1"/>
            <Query QueryType="Q2" MinValue="100" MaxValue="400" DurationMinutes="200" SensorCountOptions="3"/>
            <Query QueryType="Q3"/>
            <Query QueryType="Q4" AggregationIntervalHour="0.35"/>
            <Query QueryType="Q5" FirstGroup="1-3" SecondGroup="3,7" DurationMinutes="200"/>
            <Query QueryType="Q6" DurationMinutes="7" QueryClientOptions="2"/>
            <Query QueryType="Q7" MinValue="100" MaxValue="400"/>
            <Query QueryType="Q8" Limit="3" Function="avg"/>
            <Query QueryType="Q9" SensorCount="3" AggregationIntervalHour="0.05"/>
            """);

        (await RunAsync([workload, .. options, "--set", "TestRetries=2", "--set", "Warmup=0"])).Expect(0);

        Assert.Equal(
            AllDatabases.SelectMany(name => kinds.Select(kind => name + kind)),
            Runs.Select(run => (string)run["name"]!));
        Assert.Equal(9 * Runs.Length, Steps.Length);
        Assert.All(Steps, AssertVerified);
        Assert.All(Steps, step => Assert.True((long)step["rows"]! > 0, step.ToJsonString()));
        Assert.All(Runs, run => AssertTwoClientsAsked(StepsOf(run)[5]));

        static void AssertTwoClientsAsked(JsonNode step) =>
            Assert.Equal((2, 4, true), ((int)step["clients"]!, (int)step["operations"]!, (double)step["queriesPerSecond"]! > 0));
    }

    [Fact]
    public async Task A_schema_that_cuts_times_or_ids_is_caught_without_any_query()
    {
        string url = (await NewDatabaseAsync("mysql")).Url;
        string workload = Workload($"""
            <Variant Name="seconds" Database="{url}">
              <Schema>CREATE TABLE sensor_data (time DATETIME, sensor_id INT, value DOUBLE)</Schema>
            </Variant>
            <Variant Name="narrow" Database="{url}">
              <Schema>CREATE TABLE sensor_data (time DATETIME(6), sensor_id TINYINT, value DOUBLE)</Schema>
            </Variant>
            <Data SensorNumber="200" Timestamps="irregular"/><Ingestion BatchSizeOptions="200" Batches="2"/>
            """);

        (await RunAsync(workload, "--db", "seconds", "--db", "narrow")).Expect(3);

        Assert.Equal([true, true], Steps.Select(step => ((string)step["wrongAnswer"]!).Contains("widen its columns")));
    }

    [Fact]
    public async Task A_text_that_meets_a_limit_of_the_server_has_failed_and_is_not_called_wrong()
    {
        string url = (await NewDatabaseAsync("victoriametrics")).Url;
        string workload = Workload($"""
            <Variant Name="greedy" Database="{url}"><Query QueryType="Q6">max_over_time(vector(1)[1d:1ms])</Query></Variant>
            <Data SensorNumber="2"/><Query QueryType="Q6"/>
            """);

        Finished run = (await RunAsync(workload, "--db", "greedy")).Expect(1);

        Assert.Contains("has reached its limit -search.maxPointsSubqueryPerTimeseries", run.Errors);
        Assert.Null(Steps[0]["wrongAnswer"]);
    }

    [Fact]
    public async Task A_variant_leaves_a_table_alone_that_SciTS_did_not_make()
    {
        ScratchDatabase postgres = await NewDatabaseAsync("postgres");
        await postgres.AddForeignTableAsync();
        string workload = Workload($"""
            <Variant Name="mine" Database="{postgres.Url}">
              <Schema>{Table.Replace("TABLE", "TABLE IF NOT EXISTS")}</Schema>
            </Variant>
            <Data SensorNumber="2"/><Ingestion/>
            """);

        Finished run = await RunAsync(workload, "--db", "mine");

        Assert.Contains("that SciTS did not make", run.Expect(1).Errors);
        Assert.Equal(1, await postgres.CountRowsAsync());
    }

    [Fact]
    public async Task A_kept_table_is_reused_only_by_a_variant_with_the_same_schema()
    {
        string workload = Workload("<Data SensorNumber='2'/><Query QueryType='Q6' TestRetries='1'/>");

        Finished run = await RunAsync(
            workload, "--keep",
            "--db", "a=duckdb:x.duckdb", "--db", "b=duckdb-tuned:x.duckdb", "--db", "c=duckdb-tuned:x.duckdb");

        string[] loading = [.. run.Expect(0).Errors.Split('\n').Where(line => line.Contains("loading"))];
        Assert.Equal(["a", "b"], loading.Select(line => line.Split(':')[0]).Distinct());
    }
}
