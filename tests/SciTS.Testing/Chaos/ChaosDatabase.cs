namespace SciTS.Testing.Chaos;

/// <summary>A database of the run's own, and the network to it. An embedded one suffers with the gateway.</summary>
internal sealed class ChaosDatabase(string name) : IAsyncDisposable
{
    private readonly KillableServer server = new(name);
    private ScratchDatabase? embedded;
    private FaultyProxy? link;
    private string url = "";

    public string Name => name;

    public string Element => RunningGateway.Database(link is null ? url : new UriBuilder(url) { Port = link.Port }.ToString());

    public IEnumerable<Victim> Victims => link is null ? [] :
    [
        new Victim($"network to {name}", MeanRestSeconds: 4, Victim.LinkFaults(link)),
        new Victim(name, MeanRestSeconds: 20,
        [
            new("freeze", length => Processes.FreezeAsync(Processes.TreeOf(server.ProcessId), length)),
            new("kill", _ => server.KillAndRestartAsync()),
        ]),
    ];

    public async Task StartAsync()
    {
        if (TestDatabases.Named(name).IsServer)
        {
            Uri address = await server.CreateAsync();
            (url, link) = (address.ToString(), new FaultyProxy(address.Port));
        }
        else
        {
            embedded = await ScratchDatabase.CreateAsync(name);
            url = embedded.Url;
        }
    }

    public async Task<ChaosAudit> AuditAsync(ChaosSensor[] sensors, TimeRange span)
    {
        var always = new TimeRange(0, Micros.MaxTime);
        List<AnswerRow> samples = [];
        List<SensorEvent> events = [];
        IMonitoringDatabase database = TestDatabases.ResolveMonitoring(url);
        await using IMonitoringReader tables = await database.OpenMonitoringReaderAsync(default);
        await using IQueryReader queries = await database.OpenReaderAsync(SampleTable.Monitoring, default);
        await tables.ReadEventsAsync(always, sensors: null, events.Add, default);
        await queries.ReadAsync(new RawQuery(always, [.. sensors.Select(sensor => sensor.Id)]), samples.Add, default);
        return ChaosAudit.Of(sensors, span, samples, events);
    }

    public async ValueTask DisposeAsync()
    {
        link?.Dispose();
        await server.DisposeAsync();
        if (embedded is not null)
        {
            await embedded.DisposeAsync();
        }
    }
}
