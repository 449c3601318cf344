namespace SciTS.Gateway.Tests;

/// <summary>
/// Kills everything that can be killed, at seeded moments. The plant keeps history, so nothing at all may be missing.
/// </summary>
public abstract class ExactlyOnceTests
{
    private const int Sensors = 50;
    private const long Period = 50 * Micros.Millisecond;

    private enum Fault
    {
        KillGateway,
        KillDatabase,
        SwallowAcknowledgements,
        SwallowThenKillGateway,
    }

    protected static async Task SurviveOnServerAsync(string name, string lastRequestOfAWrite, int seed)
    {
        await using var server = new KillableServer(name);
        Uri url = await server.CreateAsync();
        using var proxy = new FaultyProxy(url.Port);
        string viaProxy = new UriBuilder(url) { Port = proxy.Port }.ToString();
        Fault[] faults = [.. Enum.GetValues<Fault>(), .. Enum.GetValues<Fault>()];

        await SurviveAsync(viaProxy, url.ToString(), faults, seed, async (fault, gateway) =>
        {
            if (fault == Fault.KillDatabase)
            {
                await server.KillAndRestartAsync(name == "clickhouse-cluster" ? "clickhouse-shard2" : null);
                return;
            }

            long stored = (await gateway.HealthAsync(health => health.IsHealthy())).Stored();
            await gateway.HealthAsync(health => health.Stored() > stored);
            proxy.SwallowRepliesTo(lastRequestOfAWrite);
            await Eventually.TrueAsync(() => proxy.HasSwallowed);
            if (fault == Fault.SwallowThenKillGateway)
            {
                await KillAsync(gateway);
            }

            proxy.Cut();
            proxy.Resume();
        });
    }

    protected static async Task SurviveOnDuckDbAsync(int seed)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("duckdb");
        await SurviveAsync(
            database.Url, database.Url, [.. Enumerable.Repeat(Fault.KillGateway, 8)], seed, (_, _) => Task.CompletedTask);
    }

    private static async Task SurviveAsync(
        string gatewayUrl, string url, Fault[] faults, int seed, Func<Fault, RunningGateway, Task> strikeDatabase)
    {
        using Plant plant = await Plant.StartAsync("--load", $"{Sensors}", "--rate", $"{Micros.Second / Period}");
        using RunningGateway gateway =
            new RunningGateway(RunningGateway.LoadOf(plant, "50ms") + RunningGateway.Database(gatewayUrl)).Start();
        await gateway.HealthAsync(health => health.IsHealthy() && health.Stored() > 20 * Sensors);
        long started = Micros.Now;

        var random = new Random(seed);
        random.Shuffle(faults);
        foreach (Fault fault in faults)
        {
            await Task.Delay(random.Next(2_000));
            if (fault == Fault.KillGateway)
            {
                await KillAsync(gateway);
            }
            else
            {
                await strikeDatabase(fault, gateway);
            }
        }

        await gateway.HealthAsync(health => health.IsHealthy());
        long ended = Micros.Now;
        long received = (await gateway.HealthAsync()).Counter("received");
        await gateway.HealthAsync(
            health => health.Counter("received") - health.Counter("backfilled") > received + (20 * Sensors));
        Finished finished = (await gateway.StopAsync()).Expect(0);

        StoredData data = await StoredData.ReadAsync(url);
        data.AssertWholeLoad(Sensors, Period, until: ended);
        data.AssertLedgerBalances(finished);
        Assert.True(data.SamplesOf("plant.Load.S0")[0].Time < started);
        Assert.Empty(data.Events);
    }

    private static async Task KillAsync(RunningGateway gateway)
    {
        await gateway.StopAsync(ChildProcess.SigKill);
        gateway.Start();
    }

    // Three classes, since xUnit runs only classes side by side, and these tests mostly wait.
    public class OnClickHouse : ExactlyOnceTests
    {
        [Theory]
        [InlineData("clickhouse", 1)]
        [InlineData("clickhouse-cluster", 2)]
        public Task Every_sample_is_stored_exactly_once(string name, int seed) =>
            SurviveOnServerAsync(name, "insert_deduplication_token", seed);
    }

    public class OnPostgres : ExactlyOnceTests
    {
        [Theory]
        [InlineData("timescale", 4)]
        [InlineData("postgres", 5)]
        public Task Every_sample_is_stored_exactly_once(string name, int seed) => SurviveOnServerAsync(name, "COMMIT", seed);
    }

    public class OnTheOthers : ExactlyOnceTests
    {
        [Fact]
        public Task InfluxDB_stores_every_sample_exactly_once() => SurviveOnServerAsync("influxdb", "samples,sensor_id", seed: 3);

        [Fact]
        public Task DuckDB_stores_every_sample_exactly_once() => SurviveOnDuckDbAsync(seed: 6);
    }
}
