using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>The sensors of one OPC UA server. This is the only place that reconnects.</summary>
internal sealed class OpcUaSource(OpcUaSettings settings) : ISource
{
    /// <summary>A connection that ends sooner counts as a failed attempt, so the pauses keep growing.</summary>
    private static readonly TimeSpan ShortestSuccess = TimeSpan.FromSeconds(1);

    public string Name => settings.Name;

    public string Address => settings.Server.Endpoint;

    private string SessionName => $"SciTS gateway ({Name})";

    public static SourceKind Kind { get; } = new("OpcUa", (element, folder) => new OpcUaSource(OpcUaSettingsReader.Read(element, folder)));

    public async Task<SourceCheck> CheckAsync(CancellationToken cancel)
    {
        var remarks = new List<string>();
        var connector = new Connector(settings.Server, remarks.Add);
        SourceCheck check;
        try
        {
            await using Session session = await connector.ConnectAsync(SessionName, cancel);
            check = await CheckAsync(session, connector.Security, cancel);
        }
        catch (OpcUaException fault)
        {
            check = new SourceCheck(false, fault.Message);
        }

        return check with { Message = ServerText.Printable(string.Join(' ', remarks.Append(check.Message))) };
    }

    public async Task RunAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        // These are watched even if the server never answers, or lacks them.
        foreach (ListedSensor sensor in settings.Sensors.Where(sensor => sensor.Alarms != AlarmLimits.None))
        {
            outlet.Watch(sensor.InfoIn(Name, serversUnit: ""), sensor.Alarms);
        }

        var connector = new Connector(settings.Server, outlet.Status.Warn);
        var backoff = new Backoff();
        for (bool connectedBefore = false; !stop.IsCancellationRequested; await backoff.WaitAsync(stop))
        {
            Connection? connection = null;
            try
            {
                await using Session session = await connector.ConnectAsync(SessionName, stop);
                outlet.Status.Count(SourceCounter.Reconnects, connectedBefore ? 1 : 0);
                connectedBefore = true;
                using (connection = new Connection(session, settings, outlet))
                {
                    await connection.RunAsync(connector.Security, stop);
                }
            }
            catch (Exception error) when (error is OperationCanceledException or OpcUaException && stop.IsCancellationRequested)
            {
                return;
            }
            catch (OpcUaException fault)
            {
                outlet.Status.Sensors = 0;
                outlet.Status.Down(fault.Message);
            }

            if (connection?.UpTime > ShortestSuccess)
            {
                backoff.Reset();
            }
        }
    }

    private async Task<SourceCheck> CheckAsync(Session session, string security, CancellationToken cancel)
    {
        var finder = new SensorDiscovery(session, settings);
        List<Sensor> sensors = await finder.FindAsync(cancel);
        if (settings.Mode == ReadMode.Subscribe)
        {
            await Subscriber.CheckAsync(session, cancel);
        }

        string found = $"Found {sensors.Count} sensors, {sensors.Count(sensor => sensor.KeepsHistory)} with history, "
            + $"using the security {security}.";
        return new SourceCheck(finder.Failures is [], $"{found} {SensorFailure.Summarize(finder.Failures)}".TrimEnd());
    }
}
