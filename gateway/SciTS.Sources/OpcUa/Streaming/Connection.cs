using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>All that happens in one session. The first fault ends it, and nothing in here reconnects.</summary>
internal sealed class Connection : IDisposable
{
    private const int RestPerAttempt = 20;
    private static readonly TimeSpan WaitForFirstValues = TimeSpan.FromSeconds(5);

    private readonly Session session;
    private readonly OpcUaSettings settings;
    private readonly ISourceOutlet outlet;
    private readonly Sequencer sequencer;
    private readonly IFeed feed;
    private readonly SensorDiscovery discovery;
    private readonly List<SensorFailure> collisions = [];
    private List<(Sensor Sensor, string Reason)> refused = [];

    public Connection(Session session, OpcUaSettings settings, ISourceOutlet outlet)
    {
        (this.session, this.settings, this.outlet) = (session, settings, outlet);
        sequencer = new Sequencer(outlet, settings);
        discovery = new SensorDiscovery(session, settings);
        feed = settings.Mode == ReadMode.Poll
            ? new Poller(session, sequencer, outlet.Clock)
            : new Subscriber(session, sequencer, settings.ShortestInterval, outlet.Status.Warn);
    }

    /// <summary>Closes the session, and returns once stopped. On a fault it throws.</summary>
    public async Task RunAsync(string security, CancellationToken stop)
    {
        using var end = CancellationTokenSource.CreateLinkedTokenSource(stop);
        Task[] workers =
        [
            session.HeartbeatAsync(end.Token),
            feed.RunAsync(end.Token),
            new HistoryFiller(session, sequencer).RunAsync(end.Token),
            AttachAsync(security, end.Token),
        ];
        Task first = await Task.WhenAny(workers);
        await end.CancelAsync();
        await Task.WhenAll(workers).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await session.DisposeAsync();
        await feed.DrainAsync();
        await sequencer.EndOpeningAsync();
        await first;
    }

    public void Dispose() => sequencer.Dispose();

    /// <summary>Starts reading the sensors, and keeps trying those that fail.</summary>
    private async Task AttachAsync(string security, CancellationToken cancel)
    {
        outlet.Status.Sensors = 0;
        await AttachMissingAsync(security, cancel);
        await AwaitFirstValuesAsync(cancel);
        TimeProvider clock = outlet.Clock;
        var backoff = new Backoff(clock);
        while (!discovery.IsDone || refused.Count > 0)
        {
            await backoff.WaitAsync(cancel);
            cancel.ThrowIfCancellationRequested();
            long started = clock.GetTimestamp();
            await AttachMissingAsync(security, cancel);
            // Browsing a large tree again and again must not keep a PLC busy.
            await Task.Delay(RestPerAttempt * clock.GetElapsedTime(started), clock, cancel);
        }

        await Task.Delay(Timeout.Infinite, cancel);
    }

    private async Task AttachMissingAsync(string security, CancellationToken cancel)
    {
        List<Sensor> found = discovery.IsDone ? [] : await discovery.FindAsync(cancel);
        found.RemoveAll(sensor => !Announce(sensor));
        await sequencer.AddAsync(found);
        Sensor[] wanted = [.. refused.Select(each => each.Sensor), .. found];
        refused = await feed.AddAsync(wanted, cancel);
        Report(wanted.Length - refused.Count, security);
    }

    private bool Announce(Sensor sensor)
    {
        string? objection = outlet.Announce(sensor.Info, sensor.Alarms);
        if (objection is not null)
        {
            collisions.Add(new SensorFailure(sensor.Info.Name, objection));
        }

        return objection is null;
    }

    private void Report(int attached, string security)
    {
        SourceStatus status = outlet.Status;
        IEnumerable<SensorFailure> refusals = refused.Select(each => new SensorFailure(each.Sensor.Info.Name, each.Reason));
        SensorFailure[] failures = [.. discovery.Failures, .. collisions, .. refusals];
        (status.Sensors, status.FailedSensors) = (status.Sensors + attached, failures.Length);
        if (status.Sensors == 0)
        {
            status.Down($"It is connected, but reads no sensor. {SensorFailure.Summarize(failures)}");
            return;
        }

        if (attached > 0 && status.IsUp)
        {
            status.Info($"Now reading {status.Sensors} sensors.");
        }

        status.Up($"Reading {status.Sensors} sensors from {settings.Server.Endpoint} with the security {security}.");
        if (failures.Length > 0)
        {
            status.Warn($"Not all can be read. {SensorFailure.Summarize(failures)}");
        }
    }

    private async Task AwaitFirstValuesAsync(CancellationToken cancel)
    {
        TimeProvider clock = outlet.Clock;
        long quietSince = clock.GetTimestamp();
        int heard = 0;
        while (heard < outlet.Status.Sensors && clock.GetElapsedTime(quietSince) < WaitForFirstValues)
        {
            await Task.Delay(TimeSpan.FromMilliseconds(20), clock, cancel);
            if (sequencer.Heard > heard)
            {
                heard = sequencer.Heard;
                quietSince = clock.GetTimestamp();
            }
        }

        await sequencer.EndOpeningAsync();
    }
}
