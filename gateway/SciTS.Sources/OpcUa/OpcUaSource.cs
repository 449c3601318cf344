using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>The sensors of one OPC UA server.</summary>
public sealed class OpcUaSource : IHistorySource, ISpectrumSource
{
    private readonly OpcUaSettings settings;

    /// <summary>The ids of the sensors that were read or missed since the gateway started.</summary>
    private readonly HashSet<long> expected = [];

    /// <summary>It outlives a connection, because it takes over the session that a broken one left on the server.</summary>
    private Connector? connector;

    /// <summary>The last connection, if its session may still be on the server with the values of the break.</summary>
    private Connection? interrupted;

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
            check = await CheckAsync(session, cancel);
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
        await using Session session = await connector.ConnectAsync(SessionName, interrupted?.Session, stop);
        if (interrupted?.Session != session)
        {
            interrupted?.Dispose();
            interrupted = null;
        }

        Connection connection = interrupted ?? new Connection(session, settings, outlet, expected);
        try
        {
            await connection.RunAsync(stop);
        }
        finally
        {
            interrupted = connection.CanResume ? connection : null;
            if (interrupted is null)
            {
                connection.Dispose();
            }
        }
    }

    public async Task ReadHistoryAsync(HistoryRequest request, Func<SourceBatch, Task> take, CancellationToken cancel)
    {
        // The instance that is being read gives the same warnings about the server.
        connector ??= new Connector(settings.Server, warn: _ => { });
        await using Session session = await connector.ConnectAsync($"SciTS history ({settings.Name})", cancel);
        using var reader = new PeriodReader(session, settings, request, take);
        using var end = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        Task[] workers = [reader.RunAsync(end.Token), session.HeartbeatAsync(end.Token)];
        Task first = await Task.WhenAny(workers);
        await end.CancelAsync();
        await Task.WhenAll(workers).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await first;
    }

    public Task<ISpectrumReader> OpenSpectrumAsync(CancellationToken cancel) => SpectrumReader.OpenAsync(settings, cancel);

    private async Task<SourceCheck> CheckAsync(Session session, CancellationToken cancel)
    {
        var discovery = new SensorDiscovery(session, settings);
        List<Sensor> sensors = await discovery.FindAsync(cancel);
        if (settings.Mode == ReadMode.Subscribe)
        {
            await Subscriber.CheckAsync(session, cancel);
        }

        string found = $"Found {sensors.Count} sensors, {sensors.Count(sensor => sensor.KeepsHistory)} with history, "
            + $"using the security {session.Security}.";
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

        public override long? LongestSilence =>
            Micros.Minute + (long)Settings.Server.Timeout.TotalMicroseconds + (2 * Settings.ShortestInterval);

        /// <summary>A subscription sends a sign of life every second.</summary>
        public override long? UsualPause =>
            Math.Max(Micros.Second, Settings.Mode == ReadMode.Poll ? Settings.ShortestInterval : 0);

        public override IEnumerable<(SensorInfo Sensor, AlarmLimits Limits)> ConfiguredSensors() =>
            Settings.Sensors.Select(sensor => (sensor.InfoIn(Name, serversUnit: ""), sensor.Alarms));

        public override ISource CreateSource() => new OpcUaSource(Settings);
    }
}
