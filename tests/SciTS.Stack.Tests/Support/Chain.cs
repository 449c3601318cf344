using System.Xml.Linq;

namespace SciTS.Stack.Tests.Support;

/// <summary>
/// One run of the stack's simulators and gateway into all four servers. It is calm, then everything goes wrong at once,
/// and then all is mended. The tests look at what it has stored.
/// </summary>
public sealed class Chain : IAsyncLifetime, IDisposable
{
    private const int SigCont = 18;
    private const int SigStop = 19;
    private const string Own = "scits.stack";

    private Simulators simulators = null!;
    private FaultyProxy toTimescale = null!;
    private RunningGateway gateway = null!;

    public Servers Servers { get; } = new();

    /// <summary>This and the next ones are Unix milliseconds. Nothing is stored from before it.</summary>
    public long Start { get; } = Now;

    /// <summary>Until then nothing has gone wrong.</summary>
    public long Calm { get; private set; }

    /// <summary>Packets have just been lost.</summary>
    public long Lossy { get; private set; }

    /// <summary>Rows have been dropped too, an alarm stands, the plant is down, and TimescaleDB lags.</summary>
    public long Troubled { get; private set; }

    /// <summary>The receiver and the plant have been restarted, and all but the dead builder node is well from then on.</summary>
    public long Mended { get; private set; }

    public long End { get; private set; }

    /// <summary>By the receiver's own report.</summary>
    public double LostPackets { get; private set; }

    /// <summary>By the gateway's ledger.</summary>
    public double RefusedRows { get; private set; }

    private static long Now => Micros.Now / 1000;

    public async Task InitializeAsync()
    {
        await StartAsync();
        await RunCalmlyAsync();
        await StoredAsync("builder-b.Builder.BuiltEvents", "value > 0", rows: 2);
        await StoredAsync("readout.Readout.DeletedEvents", "value > 0", rows: 2);
        Calm = Now;
        await GoWrongAsync();
        Troubled = Now;
        await MendAsync();
        Mended = Now;
        await RunCalmlyAsync();
        End = Now;

        // Whatever is stored in ClickHouse by now is in the ledger of the others too.
        JsonNode health = await gateway.HealthAsync();
        await gateway.HealthAsync(
            later => Enumerable.Range(0, 4).All(each => later.Stored(each) >= health.Stored(each) + health.Waiting(each)));
        RefusedRows = (long)health.Ledger(3)["dropped"]!["refused"]!;
        (await gateway.StopAsync()).Expect(0);
        simulators.Dispose();
        simulators = null!;
    }

    public async Task DisposeAsync()
    {
        Dispose();
        await Servers.DisposeAsync();
    }

    public void Dispose()
    {
        gateway?.Dispose();
        simulators?.Dispose();
        toTimescale?.Dispose();
        (gateway, simulators, toTimescale) = (null!, null!, null!);
    }

    private async Task StartAsync()
    {
        using var compose = new Compose();
        simulators = new Simulators(await compose.ServicesAsync(), compose.InRepository);
        simulators.Names.ToList().ForEach(name => simulators.Start(name));
        await Servers.CreateAsync();
        toTimescale = new FaultyProxy(Servers.Databases["timescale"].Port);

        XElement config = XElement.Load(Repository.PathOf("deploy/stack/gateway.xml"));
        foreach (XElement source in config.Elements("OpcUa"))
        {
            source.SetAttributeValue("Endpoint", simulators.EndpointFor(new Uri(source.Attribute("Endpoint")!.Value)));
            source.SetAttributeValue("Pki", null);
        }

        // The one alarm is raised by the loss, and ends with the receiver's restart.
        config.Descendants().Attributes("StaleAfter").Remove();
        config.Elements("OpcUa").Single(source => source.Attribute("Name")!.Value == "daq")
            .AddFirst(XElement.Parse("<Browse Path='Objects/Receiver/Total/LostPackets' High='0'/>"));
        config.Element("Glances")!.SetAttributeValue("Url", Environment.GetEnvironmentVariable("SCITS_GLANCES_URL"));
        config.Element("Glances")!.SetAttributeValue("Interval", "1s");
        IEnumerable<string> databases = Servers.Databases.Select(each =>
            RunningGateway.Database(each.Key == "timescale" ? each.Value.UrlVia(toTimescale.Port) : each.Value.Url));
        gateway = new RunningGateway(
            string.Concat(config.Elements("OpcUa").Concat(config.Elements("Glances"))) + string.Concat(databases),
            config.Attribute("Name")!.Value).Start();
        await gateway.HealthAsync(health => health.IsHealthy() && Enumerable.Range(0, 4).All(each => health.Stored(each) > 0));
    }

    /// <summary>Waits for three more rows of each source, which are enough for a rate.</summary>
    private async Task RunCalmlyAsync()
    {
        long since = Now;
        string[] awaited =
            ["daq.Receiver.Total.Packets", "plant.Cryostat.ColdPlateTemperature", "host.disk.read", $"{Own}.spool.up"];
        foreach (string sensor in awaited)
        {
            await StoredAsync(sensor, $"time > fromUnixTimestamp64Milli({since})", rows: 3);
        }
    }

    private async Task GoWrongAsync()
    {
        toTimescale.Cut();
        simulators["plant"].Signal(ChildProcess.SigKill);
        simulators["builder-b"].Signal(ChildProcess.SigKill);
        simulators["requester"].Signal(SigStop);
        await Servers.Databases["postgres"].ExecuteAsync(
            "ALTER TABLE samples ADD CONSTRAINT fault "
            + $"CHECK (sensor_id <> {SensorInfo.IdOf("daq.Receiver.Total.Senders")}) NOT VALID");

        // A receiver that does not run at all is overloaded on any machine.
        simulators["receiver"].Signal(SigStop);

        // From many ports, so that it floods the steady detector's queues too.
        using (ChildProcess burst = simulators.Launch("detector", "--rate", "0", "--packets", "60000", "--tiles", "32"))
        {
            (await burst.FinishAsync()).Expect(0);
        }

        simulators["receiver"].Signal(SigCont);
        await StoredAsync("daq.Receiver.Total.Sequence.MissingEvents", "value > 0", rows: 5);
        Lossy = Now;
        await BecomesAsync($"{Own}.database.postgres.dropped.refused", "> 0");
        await Servers.Databases["postgres"].ExecuteAsync("ALTER TABLE samples DROP CONSTRAINT fault");
        await BecomesAsync($"{Own}.alarms.active", "= 1");
        await BecomesAsync($"{Own}.source.plant.up", "= 0");
        await BecomesAsync($"{Own}.database.timescale.lag_seconds", "> 11");
        await BecomesAsync("builder-a.Builder.IncompleteEvents", "> 0");
        await StoredAsync("readout.Readout.BufferOccupancy", $"value > 99 AND time > fromUnixTimestamp64Milli({Calm})", rows: 3);
    }

    private async Task MendAsync()
    {
        toTimescale.Resume();
        simulators["requester"].Signal(SigCont);
        simulators.Start("plant", "--no-history");
        simulators["receiver"].Signal(ChildProcess.SigTerm);
        await Eventually.TrueAsync(() => simulators["receiver"].Output.Length > 0, simulators.Errors);
        LostPackets = (long)JsonNode.Parse(simulators["receiver"].Output)!["lost_packets"]!;
        simulators.Start("receiver");
        await BecomesAsync($"{Own}.alarms.active", "= 0");
        await BecomesAsync($"{Own}.source.plant.up", "= 1");
        await BecomesAsync($"{Own}.source.daq.up", "= 1");
        await BecomesAsync($"{Own}.database.timescale.lag_seconds", "< 5");
    }

    private Task BecomesAsync(string sensor, string condition) =>
        StoredAsync(sensor, $"value {condition} AND time > fromUnixTimestamp64Milli({Math.Max(Calm, Troubled)})", rows: 1);

    private Task StoredAsync(string sensor, string condition, int rows) => Eventually.TrueAsync(
        async () =>
        {
            await Task.Delay(150);
            string query = $"SELECT count() FROM samples WHERE sensor_id = {SensorInfo.IdOf(sensor)} AND {condition}";
            return (double)(await Servers.Sources["clickhouse"]
                .QueryAsync(query, isSeries: false, new Window(0, 0)))[0].Rows[0][0]! >= rows;
        },
        () => $"{sensor} never had {condition}.\n{gateway.Process.Errors}{simulators.Errors()}");
}

[CollectionDefinition(nameof(Chain))]
public sealed class SharesChain : ICollectionFixture<Chain>;
