using Microsoft.Extensions.Logging;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Findings;
using SciTS.Gateway.Health;
using SciTS.Gateway.Intake;
using SciTS.Gateway.Notifying;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;
using SciTS.Gateway.Upkeep;

namespace SciTS.Gateway.Hosting;

/// <summary>Joins sources, spool and deliveries, and stops them in the order that loses nothing.</summary>
public sealed class GatewayHost : IGatewayView, IDisposable
{
    /// <summary>Together they fit into the ten seconds that Docker allows between SIGTERM and SIGKILL.</summary>
    private static readonly TimeSpan TimeForSources = TimeSpan.FromSeconds(4);
    private static readonly TimeSpan TimeForDeliveries = TimeSpan.FromSeconds(5);

    /// <summary>Health is judged every second.</summary>
    private const long OldestOverview = Micros.Minute;

    private readonly ILoggerFactory logs;
    private readonly SpoolWriter writer;
    private readonly SampleIntake intake;
    private readonly (SourceSettings Settings, SourceStatus Status)[] sources;
    private readonly GatewayProgress progress;
    private readonly DeliveryLoop[] deliveries;
    private readonly Notifier[] notifiers;
    private readonly Heartbeat? heartbeat;
    private readonly HealthMonitor monitor;

    /// <summary>Takes the spool's lock. Call <see cref="OpenSpool"/> next, and then <see cref="RunAsync"/>.</summary>
    public GatewayHost(GatewayConfig config, ILoggerFactory logs, TimeProvider clock)
    {
        (Config, this.logs, Clock) = (config, logs, clock);
        Spool = new SpoolFile(config.Spool.Folder, DatabaseNames, logs, clock);
        writer = new SpoolWriter(Spool, config.Spool.MaxBytes);
        intake = new SampleIntake(writer, logs, clock);
        sources = [.. config.Sources.Select(source => (source, new SourceStatus(source.Name, logs, clock)))];
        progress = new GatewayProgress(config.Name, config.LedgerInterval, config.Sources, Spool, intake.HeardUntil);
        Spool.SourceSensors = [.. config.Sources.Select(OwnSensorOf)];
        deliveries = [.. config.Databases.Select(database => new DeliveryLoop(database, Spool, Catalog, progress, logs))];
        notifiers = [.. config.Notify.Select(notify => new Notifier(
            notify, notify.OpenChannel(clock), AlarmList, config.Compose, logs.CreateLogger($"notify {notify.Name}"), clock))];
        heartbeat = config.Heartbeat is null ? null : new Heartbeat(config.Heartbeat, logs.CreateLogger("heartbeat"), clock);
        var collector = new StatusCollector(config.Name, Spool, writer, intake, sources, deliveries)
        {
            OtherFindings = [.. notifiers.Select(each => each.Findings).Append(heartbeat?.Findings).OfType<FindingList>()],
        };
        monitor = new HealthMonitor(collector.Collect, intake, logs, clock);
    }

    /// <summary>How long opening a sound spool takes at most. Past this, it is being repaired or its disk is stuck.</summary>
    public static TimeSpan TimeForOpening => SpoolFile.LongestTransaction;

    public GatewayConfig Config { get; }

    public TimeProvider Clock { get; }

    public SensorCatalog Catalog => intake.Catalog;

    public Overview Overview => monitor.Latest;

    public AlarmList AlarmList => intake.AlarmList;

    internal SpoolFile Spool { get; }

    private string[] DatabaseNames => [.. Config.Databases.Select(database => database.Name)];

    public GatewayStatus Status() => monitor.Status();

    public long? HeardUntil(string source) => intake.HeardUntil(source);

    public double? PresentValueOf(long sensor) => intake.PresentValueOf(sensor);

    public AlarmLimits? LimitsOf(long sensor) => intake.WithAlarms(board => board.LimitsOf(sensor));

    public Alarm[] Alarms() => intake.WithAlarms(board => board.All());

    public Receipt NextCommit() => intake.NextCommit();

    /// <summary>Reads back what the last run left, and repairs it if need be.</summary>
    /// <param name="forget">Databases that have left the config, and whose waiting rows may be given up.</param>
    public void OpenSpool(IReadOnlyList<string> forget)
    {
        Spool.Transact(db => DatabaseRoster.Update(db, DatabaseNames, forget));
        intake.Restore(sources.Select(source => source.Status), Config.Notify.Select(notify => notify.Name));
        progress.Restore();
        monitor.Refresh();
    }

    public async Task RunAsync(CancellationToken stop)
    {
        using CancellationTokenSource stopTelling = new(), stopIntake = new(), finishDeliveries = new();
        using var abortDeliveries = new CancellationTokenSource(Timeout.InfiniteTimeSpan, Clock);
        var ownFigures = new StatusSource(Status, Config.LedgerInterval);
        SourceRunner[] runners =
        [
            .. sources.Select(source => Start(source.Settings, source.Status)),
            Start(ownFigures, new SourceStatus(ownFigures.Name, logs, Clock)),
            Start(new ProgressSettings(progress), new SourceStatus(ownFigures.Name, logs, Clock)),
        ];
        Task[] reading = [.. runners.Select(runner => runner.Completion)];
        Task watching = Task.Run(() => monitor.RunAsync(stopIntake.Token), CancellationToken.None);
        Task spooling = Task.Run(() => intake.RunAsync(stopIntake.Token), CancellationToken.None);
        Task[] storing =
            [.. deliveries.Select(delivery => Task.Run(() => delivery.RunAsync(finishDeliveries.Token, abortDeliveries.Token)))];
        Task[] tending = [.. deliveries.Select(
            delivery => Task.Run(() => new UpkeepLoop(Config.Name, delivery, logs, Clock).RunAsync(stopIntake.Token)))];
        Task[] telling = [.. StartTelling(stopTelling.Token)];
        Task[] parts = [.. reading, watching, spooling, .. storing, .. tending, .. telling];

        // No part ends before it is told to. If a bug ends one, a gateway that exits is better than one that seems to work.
        await Task.WhenAny([.. parts, Task.Delay(Timeout.Infinite, stop)]);
        Array.ForEach(runners, runner => runner.Stop());
        await Task.WhenAny(Task.WhenAll(reading), Task.Delay(TimeForSources, Clock, CancellationToken.None));
        await stopTelling.CancelAsync();
        await Task.WhenAny(Task.WhenAll(telling));
        await stopIntake.CancelAsync();
        await Task.WhenAny(spooling);
        await finishDeliveries.CancelAsync();
        abortDeliveries.CancelAfter(TimeForDeliveries);
        await Task.WhenAny(Task.WhenAll([.. storing, .. tending]));
        Array.ForEach(runners, runner => runner.Dispose());

        await Task.WhenAll(parts.Where(part => part.IsFaulted));
        LogLedgers();
        if (intake.Problem is string problem)
        {
            throw new IOException(
                $"The last rows could not be spooled; the next start fetches them from history, or records a gap. {problem}");
        }
    }

    public void Dispose()
    {
        Array.ForEach(deliveries, delivery => delivery.Dispose());
        Array.ForEach(notifiers, notifier => notifier.Dispose());
        heartbeat?.Dispose();
        intake.Dispose();
        Spool.Dispose();
    }

    private long OwnSensorOf(SourceSettings source) => progress.UpSensor(source.Name);

    private SourceRunner Start(SourceSettings settings, SourceStatus status)
    {
        var outlet = new SourceOutlet(settings, status, OwnSensorOf(settings), intake, Clock);
        outlet.WatchConfiguredSensors();
        return new SourceRunner(settings.CreateSource(), outlet);
    }

    private IEnumerable<Task> StartTelling(CancellationToken stop)
    {
        foreach (Notifier notifier in notifiers)
        {
            yield return Task.Run(() => notifier.RunAsync(stop), CancellationToken.None);
        }

        if (heartbeat is not null)
        {
            yield return Task.Run(
                () => heartbeat.RunAsync(() => Clock.Now() - Overview.Time < OldestOverview, stop), CancellationToken.None);
        }
    }

    private void LogLedgers()
    {
        ILogger log = logs.CreateLogger("gateway");
        foreach (string database in DatabaseNames)
        {
            Ledger ledger = Spool.LedgerOf(database)!;
            string lost = ledger.Dropped.Lost > 0 ? FormattableString.Invariant($" + {ledger.Dropped.Lost} lost") : "";
            log.LogInformation(
                "Stopped. {Database}: {Received} received = {Stored} stored + {Waiting} waiting"
                + " + {Evicted} evicted + {Refused} refused + {Damaged} damaged{Lost}.",
                database, ledger.Received, ledger.Stored, ledger.Waiting,
                ledger.Dropped.Evicted, ledger.Dropped.Refused, ledger.Dropped.Damaged, lost);
        }
    }
}
