using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>
/// All that happens in one session. The first fault ends a run, and nothing in here reconnects. If the session is then taken
/// over by a new child, another run goes on where that one ended.
/// </summary>
internal sealed class Connection : IDisposable
{
    private static readonly TimeSpan ReportInterval = TimeSpan.FromSeconds(1);

    private readonly ISourceOutlet outlet;
    private readonly Sequencer sequencer;
    private readonly ValueInspector inspector;
    private readonly LiveValues live;
    private readonly IFeed feed;
    private readonly SensorAttacher attacher;

    /// <param name="expected">The ids of the sensors that this run of the gateway has read or missed, over all sessions.</param>
    public Connection(Session session, OpcUaSettings settings, ISourceOutlet outlet, HashSet<long> expected)
    {
        (Session, this.outlet) = (session, outlet);
        sequencer = new Sequencer(outlet, settings);
        inspector = new ValueInspector(settings.Time, outlet.Status);
        live = new LiveValues(outlet, sequencer, inspector);
        feed = settings.Mode == ReadMode.Poll
            ? new Poller(session, sequencer, live, outlet.Clock)
            : new Subscriber(session, new PublishLoop(session, sequencer, live), settings.ShortestInterval, outlet.Status.Warn);
        attacher = new SensorAttacher(session, settings, outlet, sequencer, live, feed, expected);
    }

    public Session Session { get; }

    /// <summary>Whether the last run left the session open, with the values that the server collects meanwhile.</summary>
    public bool CanResume { get; private set; }

    /// <summary>Returns once stopped, and then closes the session. On a fault it throws.</summary>
    public async Task RunAsync(CancellationToken stop)
    {
        if (CanResume)
        {
            await sequencer.InTurnAsync(sequencer.ReopenHoles);
            await attacher.ReportAsync();
            await sequencer.InTurnAsync(live.Repeat);
        }

        using var end = CancellationTokenSource.CreateLinkedTokenSource(stop);
        Task[] workers =
        [
            Session.HeartbeatAsync(end.Token),
            feed.RunAsync(end.Token),
            new HistoryFiller(Session, sequencer, inspector, outlet.Status).RunAsync(end.Token),
            attacher.RunAsync(end.Token),
            ReportAsync(end.Token),
        ];
        Task first = await Task.WhenAny(workers);
        await end.CancelAsync();
        await Task.WhenAll(workers).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        CanResume = !stop.IsCancellationRequested && !sequencer.IsOpening && attacher.IsIntact && feed.CanResume;
        if (CanResume)
        {
            Session.Child.Kill();
        }

        await Session.DisposeAsync();
        await feed.DrainAsync();
        await sequencer.InTurnAsync(() => sequencer.IsOpening = false);
        await sequencer.InTurnAsync(ShowRemarks);
        await first;
    }

    public void Dispose() => sequencer.Dispose();

    private async Task ReportAsync(CancellationToken cancel)
    {
        while (true)
        {
            await Task.Delay(ReportInterval, outlet.Clock, cancel);
            await sequencer.InTurnAsync(ShowRemarks);
            await attacher.ReportAsync();
        }
    }

    private void ShowRemarks()
    {
        inspector.Times.Show();
        inspector.Alterations.Show();
        inspector.BadValues.Show();
    }
}
