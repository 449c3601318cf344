using System.Text.Json.Nodes;

namespace SciTS.Gateway.Tests;

public class StorageTests
{
    private const int Sensors = 20;
    private const long Period = 100 * Micros.Millisecond;

    [Fact]
    public async Task A_dead_database_holds_up_neither_the_source_nor_the_other_four_and_then_catches_up()
    {
        await using ScratchDatabase postgres = await ScratchDatabase.CreateAsync("postgres"),
            clickhouse = await ScratchDatabase.CreateAsync("clickhouse"),
            influx = await ScratchDatabase.CreateAsync("influxdb"), timescale = await ScratchDatabase.CreateAsync("timescale"),
            duckdb = await ScratchDatabase.CreateAsync("duckdb");
        string[] others = [clickhouse.Url, influx.Url, timescale.Url, duckdb.Url];
        using var proxy = new FaultyProxy(postgres.Port);
        proxy.Stall();
        using Plant plant = await StartPlantAsync();
        using RunningGateway gateway = Start(plant, [postgres.UrlVia(proxy.Port), .. others]);

        JsonNode health =
            await gateway.HealthAsync(now => Enumerable.Range(1, 4).All(database => now.Stored(database) > 30 * Sensors));
        Assert.True(!health.IsHealthy() && health.Stored() == 0 && health.Waiting() > 30 * Sensors, health.ToJsonString());
        Assert.True((double)health.Ledger()["lagSeconds"]! > 1);
        proxy.Resume();
        await gateway.HealthAsync(now => now.IsHealthy());
        long stopped = Micros.Now;
        Finished finished = (await gateway.StopAsync()).Expect(0);

        foreach (string url in others.Append(postgres.Url))
        {
            StoredData data = await StoredData.ReadAsync(url);
            data.AssertWholeLoad(Sensors, Period, until: stopped - Micros.Second);
            data.AssertLedgerBalances(finished);
        }
    }

    [Theory]
    [InlineData("postgres")]
    [InlineData("clickhouse")]
    public async Task A_refused_row_is_set_aside_and_counted_and_blocks_no_other(string name)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
        using Plant plant = await StartPlantAsync();
        using RunningGateway gateway = Start(plant, database.Url);
        await gateway.HealthAsync(health => health.IsHealthy() && health.Stored() > 0);
        long time = Micros.Bucket(Micros.Now + (3 * Micros.Second), Period);
        double value = Plant.LoadValue(Sensors - 1, time, Period);
        await database.RefuseSamplesAsync(value);

        await gateway.HealthAsync(health => health.Dropped("refused") == 1 && !health.IsHealthy());
        Finished finished = (await gateway.StopAsync()).Expect(0);

        StoredData data = await StoredData.ReadAsync(database.Url);
        data.AssertWholeLoad(Sensors - 1, Period, until: time);
        Assert.Equal(time, Assert.Single(data.Events.Select(row => row.AsGap()).OfType<Gap>()).From);
        Assert.Contains($"{data.Rows + 1} received = {data.Rows} stored + 0 waiting + 0 evicted + 1 refused", finished.Errors);
        string[] setAside = File.ReadAllLines(gateway.Folder.PathOf($"spool/refused-{name}.csv"));
        Assert.StartsWith(
            $"{Micros.ToIso(time)},{SensorInfo.IdOf($"plant.Load.S{Sensors - 1}")},{value},,,,", Assert.Single(setAside[1..]));
    }

    [Fact]
    public async Task Two_gateways_share_a_database_but_not_a_spool()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        using Plant plant = await StartPlantAsync();
        string shared = RunningGateway.Database(database.Url);
        using RunningGateway east = new RunningGateway(RunningGateway.LoadOf(plant, "100ms", "east") + shared, "a").Start();
        using RunningGateway west = new RunningGateway(RunningGateway.LoadOf(plant, "100ms", "west") + shared, "b").Start();
        await Task.WhenAll(new[] { east, west }.Select(gateway => gateway.HealthAsync(health => health.Stored() > 20 * Sensors)));

        using var intruder = ChildProcess.Scits(east.Folder.Path, ["gateway", "gateway.xml"]);
        Assert.Contains("Another gateway is using the spool", (await intruder.FinishAsync()).Expect(1).Errors);
        long stopped = Micros.Now;
        Assert.All(await Task.WhenAll(east.StopAsync(), west.StopAsync()), finished => finished.Expect(0));

        StoredData data = await StoredData.ReadAsync(database.Url);
        data.AssertWholeLoad(Sensors, Period, until: stopped - Micros.Second, "east");
        data.AssertWholeLoad(Sensors, Period, until: stopped - Micros.Second, "west");
    }

    [Fact]
    public async Task A_database_that_was_wiped_gets_its_catalog_again_though_the_log_cannot_be_written()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        using Plant plant = await StartPlantAsync();
        using var gateway = new RunningGateway(RunningGateway.LoadOf(plant, "100ms") + RunningGateway.Database(database.Url));
        gateway.Start("sh", "-c", "exec \"$@\" 2>/dev/full", "sh");
        await gateway.HealthAsync(health => health.IsHealthy() && health.Stored() > 10 * Sensors);

        await database.ExecuteAsync("DROP TABLE samples, events, sensors");
        long received = (long)(await gateway.HealthAsync()).Ledger()["received"]!;
        await gateway.HealthAsync(health => health.Stored() > received + (10 * Sensors));

        Assert.NotEmpty((await StoredData.ReadAsync(database.Url)).SamplesOf("plant.Load.S0"));
    }

    [Fact]
    public async Task Retention_removes_what_is_older_but_for_the_standing_value()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        await using (
            IMonitoringWriter writer = await TestDatabases.ResolveMonitoring(database.Url).OpenMonitoringWriterAsync(default))
        {
            using var samples = new SampleBatch(2);
            samples.Add(Micros.Now - (500 * Micros.Day), 1, 500);
            samples.Add(Micros.Now - (400 * Micros.Day), 1, 400);
            samples.Add(Micros.Now - (9 * Micros.Day), 1, 9);
            await writer.RegisterAsync([new SensorInfo(1, "archive", "test")], default);
            await writer.WriteAsync(new DeliveryKey("test", 0, 3), samples, default);
        }

        using Plant plant = await StartPlantAsync();
        string elements = RunningGateway.LoadOf(plant, "100ms") + RunningGateway.Database(database.Url, retention: "10d");
        using RunningGateway gateway = new RunningGateway(elements).Start();

        await Eventually.TrueAsync(async () =>
            (await StoredData.ReadAsync(database.Url)).SamplesOf("archive") is [{ Value: 400 }, { Value: 9 }]);
    }

    [Fact]
    public async Task A_disk_that_is_full_for_a_while_is_reported_and_loses_nothing()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("postgres");
        using Plant plant = await StartPlantAsync();
        using var gateway = new RunningGateway(RunningGateway.LoadOf(plant, "100ms") + RunningGateway.Database(database.Url));
        // A small disk that only the gateway's own mount namespace has.
        gateway.Start(
            "unshare", "--map-root-user", "--mount",
            "sh", "-c", "mkdir spool && mount -t tmpfs -o size=20m disk spool && exec \"$@\"", "sh");
        await gateway.HealthAsync(health => health.IsHealthy() && health.Stored() > 0);
        string filler = $"/proc/{gateway.Process.Id}/cwd/spool/filler";

        Assert.Throws<IOException>(() => File.WriteAllBytes(filler, new byte[21_000_000]));
        await gateway.Process.SaysAsync("is full. Free some space");
        long filled = Micros.Now;
        await Task.Delay(TimeSpan.FromSeconds(2));
        File.Delete(filler);
        await gateway.HealthAsync(health => health.IsHealthy());
        Finished finished = (await gateway.StopAsync()).Expect(0);

        StoredData data = await StoredData.ReadAsync(database.Url);
        data.AssertWholeLoad(Sensors, Period, until: filled + Micros.Second);
        data.AssertLedgerBalances(finished);
    }

    private static Task<Plant> StartPlantAsync() => Plant.StartAsync("--load", $"{Sensors}", "--rate", "10");

    private static RunningGateway Start(Plant plant, params string[] urls) =>
        new RunningGateway(
            RunningGateway.LoadOf(plant, "100ms") + string.Concat(urls.Select(url => RunningGateway.Database(url))))
            .Start();
}
