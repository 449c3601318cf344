using System.Diagnostics;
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
    private readonly SensorDiscovery finder;
    private readonly List<SensorFailure> collisions = [];
    private readonly Stopwatch upTime = new();
    private List<(Sensor Sensor, string Reason)> refused = [];

    public Connection(Session session, OpcUaSettings settings, ISourceOutlet outlet)
    {
        (this.session, this.settings, this.outlet) = (session, settings, outlet);
        sequencer = new Sequencer(outlet, settings);
        finder = new SensorDiscovery(session, settings);
        feed = settings.Mode == ReadMode.Poll
            ? new Poller(session, sequencer)
            : new Subscriber(session, sequencer, settings.ShortestInterval, outlet.Status.Warn);
    }

    /// <summary>How long it has read sensors.</summary>
    public TimeSpan UpTime => upTime.Elapsed;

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
        upTime.Stop();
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
        for (var backoff = new Backoff(); !finder.IsDone || refused.Count > 0;)
        {
            await backoff.WaitAsync(cancel);
            cancel.ThrowIfCancellationRequested();
            long started = Stopwatch.GetTimestamp();
            await AttachMissingAsync(security, cancel);
            // Browsing a large tree again and again must not keep a PLC busy.
            await Task.Delay(RestPerAttempt * Stopwatch.GetElapsedTime(started), cancel);
        }

        await Task.Delay(Timeout.Infinite, cancel);
    }

    private async Task AttachMissingAsync(string security, CancellationToken cancel)
    {
        List<Sensor> found = finder.IsDone ? [] : (await finder.FindAsync(cancel)).FindAll(Announce);
        await sequencer.AddAsync(found);
        Sensor[] wanted = [.. refused.Select(each => each.Sensor), .. found];
        refused = await feed.AddAsync(wanted, cancel);
        Report(wanted.Length - refused.Count, security);
    }

    private bool Announce(Sensor sensor)
    {
        string? objection = outlet.Announce(sensor.Info);
        if (objection is null)
        {
            outlet.Watch(sensor.Info, sensor.Alarms);
        }
        else
        {
            collisions.Add(new SensorFailure(sensor.Info.Name, objection));
        }

        return objection is null;
    }

    private void Report(int attached, string security)
    {
        SourceStatus status = outlet.Status;
        SensorFailure[] failures =
            [.. finder.Failures, .. collisions, .. refused.Select(each => new SensorFailure(each.Sensor.Info.Name, each.Reason))];
        (status.Sensors, status.FailedSensors) = (status.Sensors + attached, failures.Length);
        if (status.Sensors == 0)
        {
            status.Down($"It is connected, but reads no sensor. {SensorFailure.Summarize(failures)}");
            return;
        }

        if (attached > 0 && upTime.IsRunning)
        {
            status.Info($"Now reading {status.Sensors} sensors.");
        }

        upTime.Start();
        status.Up($"Reading {status.Sensors} sensors from {settings.Server.Endpoint} with the security {security}.");
        if (failures.Length > 0)
        {
            status.Warn($"Not all can be read. {SensorFailure.Summarize(failures)}");
        }
    }

    private async Task AwaitFirstValuesAsync(CancellationToken cancel)
    {
        var quiet = Stopwatch.StartNew();
        for (int heard = 0; heard < outlet.Status.Sensors && quiet.Elapsed < WaitForFirstValues;)
        {
            await Task.Delay(20, cancel);
            if (sequencer.Heard > heard)
            {
                heard = sequencer.Heard;
                quiet.Restart();
            }
        }

        await sequencer.EndOpeningAsync();
    }
}
