using System.Globalization;
using System.Net;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace SciTS.Gateway.Tests;

public class OperatingTests
{
    private const string DuckDb = "<Database Url='duckdb:monitor.duckdb'/>";

    private static readonly Uri Glances =
        new(Environment.GetEnvironmentVariable("SCITS_GLANCES_URL")
            ?? throw new InvalidOperationException("Run the tests with make test."));

    [Fact]
    public async Task Glances_and_the_ledger_become_sensors_and_an_outage_a_gap()
    {
        using var proxy = new FaultyProxy(Glances.Port);
        using RunningGateway gateway =
            new RunningGateway($"<Glances Name='host' Url='http://127.0.0.1:{proxy.Port}' Interval='1s'/>{DuckDb}").Start();
        await gateway.HealthAsync(health => health.IsHealthy());
        proxy.Cut();
        await gateway.Process.SaysAsync("cannot be reached");
        Assert.Equal(HttpStatusCode.ServiceUnavailable, (await gateway.GetAsync("/healthz")).Status);
        await Task.Delay(TimeSpan.FromSeconds(3));
        proxy.Resume();
        await gateway.HealthAsync(health => health.IsHealthy());
        Finished finished = (await gateway.StopAsync()).Expect(0);

        StoredData data = await StoredData.ReadAsync("duckdb:" + gateway.Folder.PathOf("monitor.duckdb"));
        data.AssertLedgerBalances(finished);
        double memory =
            double.Parse(Regex.Match(File.ReadAllText("/proc/meminfo"), @"\d+").Value, CultureInfo.InvariantCulture) * 1024;
        Assert.Equal([memory], data.SamplesOf("host.memory.total").Select(row => row.Value!.Value).Distinct());
        Assert.Equal("B", data.Sensors.Single(sensor => sensor.Name == "host.memory.total").Unit);
        Assert.Contains(data.Events, row => row.Kind == "gap" && row.Sensor == SensorInfo.IdOf("scits.test.source.host.up"));
        Assert.Contains(data.SamplesOf("scits.test.source.host.up")[1..], row => row.Value == 0);
        Assert.Equal(Figure("received"), Figure("stored").Zip(Figure("waiting"), (stored, waiting) => stored + waiting));

        IEnumerable<double?> Figure(string name) => data.SamplesOf($"scits.test.database.duckdb.{name}").Select(row => row.Value);
    }

    [Fact]
    public async Task Metrics_show_a_ledger_that_balances_and_query_answers_during_and_after_the_run()
    {
        using RunningGateway gateway = new RunningGateway($"<Glances Name='host' Url='{Glances}'/>{DuckDb}").Start();
        await gateway.HealthAsync(health => health.IsHealthy() && health.Stored() > 0);

        string page = (await gateway.GetAsync("/metrics")).Body;
        Assert.Contains("# TYPE scits_database_stored_total counter", page);
        Assert.Contains("scits_database_dropped_total{database=\"duckdb\",reason=\"evicted\"} 0", page);
        Assert.Contains("scits_source_up{source=\"host\"} 1", page);
        Assert.True(Metric("stored_total") > 0 && Metric("received_total") == Metric("stored_total") + Metric("waiting"), page);

        string[] query =
            ["query", "Q3", "--db", "duckdb:monitor.duckdb", "--sensors", "host.memory.total", "--function", "count"];
        using var whileRunning = ChildProcess.Scits(gateway.Folder.Path, query);
        Assert.Matches(@"^value\n[1-9]", (await whileRunning.FinishAsync()).Expect(0).Output);
        (await gateway.StopAsync()).Expect(0);
        using var afterwards = ChildProcess.Scits(gateway.Folder.Path, query);
        Assert.Matches(@"^value\n[1-9]", (await afterwards.FinishAsync()).Expect(0).Output);

        long Metric(string name) =>
            long.Parse(Regex.Match(page, $@"scits_database_{name}{{.*}} (\d+)").Groups[1].Value, CultureInfo.InvariantCulture);
    }

    [Fact]
    public async Task A_token_guards_every_route_and_no_secret_is_shown()
    {
        const string Token = "sixteen-letters-or-more";
        using var folder = new TempFolder();
        int port = FreePort.Next();
        folder.Write("gateway.xml", $$"""
            <Gateway>
              <Glances Name="host" Url="http://me:hunter2@127.0.0.1:{{FreePort.Next()}}"/>
              <Database Url="postgres://me:hunter2@127.0.0.1:{{FreePort.Next()}}/db"/>
              <Http Listen="localhost:{{port}}" Token="${TOKEN}"/>
            </Gateway>
            """);
        using var gateway = ChildProcess.Scits(folder.Path, ["gateway", "gateway.xml"], ("TOKEN", Token));
        await gateway.SaysAsync("Its rows wait in the spool");
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false })
        {
            BaseAddress = new Uri($"http://127.0.0.1:{port}"),
        };

        Assert.Equal(HttpStatusCode.Unauthorized, (await http.GetAsync("/metrics")).StatusCode);
        http.DefaultRequestHeaders.Authorization = new("Bearer", Token + "x");
        Assert.Equal(HttpStatusCode.Unauthorized, (await http.GetAsync("/healthz")).StatusCode);
        http.DefaultRequestHeaders.Authorization = new("Bearer", Token);
        string health = await (await http.GetAsync("/healthz")).Content.ReadAsStringAsync();

        Assert.NotNull(JsonNode.Parse(health)!["databases"]![0]!["problem"]);
        gateway.Signal(ChildProcess.SigInt);
        Assert.DoesNotMatch($"hunter2|{Token}", health + (await gateway.FinishAsync()).Expect(0).Errors);
    }

    [Fact]
    public async Task Check_tries_each_connection_and_stores_nothing()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        using Plant plant = await Plant.StartAsync("--load", "3", "--rate", "1");
        using var gateway = new RunningGateway(RunningGateway.LoadOf(plant, "1s") + RunningGateway.Database(database.Url));

        Assert.Matches(@"^ok +plant: .*\nok +postgres: .*\nok +spool: .*\n$", (await CheckAsync()).Expect(0).Output);
        plant.Kill();
        Assert.Matches(@"^FAILED plant: .*\nok +postgres", (await CheckAsync()).Expect(1).Output);
        await database.ExecuteAsync("CREATE TABLE samples ()");

        async Task<Finished> CheckAsync()
        {
            using var check =
                ChildProcess.Scits(
                    gateway.Folder.Path, ["gateway", "gateway.xml", "--check"], ("SCITS_BIN", NativePrograms.Folder));
            return await check.FinishAsync();
        }
    }
}
