using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>The sensors of one OPC UA server.</summary>
public sealed class OpcUaSource : ISpectrumSource
{
    private readonly OpcUaSettings settings;

    /// <summary>It outlives a connection, because it closes the sessions that a broken one left on the server.</summary>
    private Connector? connector;

    internal OpcUaSource(OpcUaSettings settings) => this.settings = settings;

    public static SourceKind Kind { get; } =
        new("OpcUa", (name, element, folder) => new Registration(name, OpcUaSettingsReader.Read(name, element, folder)));

    private string SessionName => $"SciTS gateway ({settings.Name})";

    public async Task<SourceCheck> CheckAsync(CancellationToken cancel)
    {
        var remarks = new List<string>();
        var once = new Connector(settings.Server, remarks.Add);
        SourceCheck check;
        try
        {
            await using Session session = await once.ConnectAsync(SessionName, cancel);
            check = await CheckAsync(session, once.Security, cancel);
        }
        catch (OpcUaException fault)
        {
            check = new SourceCheck(false, fault.Message, []);
        }

        return check with { Message = ServerText.Printable(string.Join(' ', remarks.Append(check.Message))) };
    }

    public async Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        connector ??= new Connector(settings.Server, outlet.Status.Warn);
        await using Session session = await connector.ConnectAsync(SessionName, stop);
        using var connection = new Connection(session, settings, outlet);
        await connection.RunAsync(connector.Security, stop);
    }

    public Task<ISpectrumReader> OpenSpectrumAsync(CancellationToken cancel) => SpectrumReader.OpenAsync(settings, cancel);

    private async Task<SourceCheck> CheckAsync(Session session, string security, CancellationToken cancel)
    {
        var discovery = new SensorDiscovery(session, settings);
        List<Sensor> sensors = await discovery.FindAsync(cancel);
        if (settings.Mode == ReadMode.Subscribe)
        {
            await Subscriber.CheckAsync(session, cancel);
        }

        string found = $"Found {sensors.Count} sensors, {sensors.Count(sensor => sensor.KeepsHistory)} with history, "
            + $"using the security {security}.";
        return new SourceCheck(
            discovery.Failures is [],
            $"{found} {SensorFailure.Summarize(discovery.Failures)}".TrimEnd(),
            [.. sensors.Select(sensor => sensor.Info.Name)]);
    }

    /// <summary>The settings as the gateway sees them.</summary>
    private sealed record Registration(string Name, OpcUaSettings Settings) : SourceSettings(Name)
    {
        public override string Address => Settings.Server.Endpoint;

        /// <summary>The server's history may fill a silence, so only the connection can tell what is missing.</summary>
        public override long? SilenceThatIsAGap => null;

        public override IEnumerable<(SensorInfo Sensor, AlarmLimits Limits)> ConfiguredSensors() =>
            Settings.Sensors.Select(sensor => (sensor.InfoIn(Name, serversUnit: ""), sensor.Alarms));

        public override ISource CreateSource() => new OpcUaSource(Settings);
    }
}
