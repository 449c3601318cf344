using SciTS.Gateway.Delivery;
using SciTS.Gateway.Health;
using SciTS.Gateway.Intake;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Hosting;

/// <summary>Joins sources, spool and sinks, and stops them in the order that loses nothing.</summary>
public sealed class GatewayHost : IDisposable
{
    /// <summary>Together they fit into the ten seconds that Docker allows between SIGTERM and SIGKILL.</summary>
    private static readonly TimeSpan TimeForSources = TimeSpan.FromSeconds(4);
    private static readonly TimeSpan TimeForSinks = TimeSpan.FromSeconds(5);

    private readonly GatewayConfig config;
    private readonly ThrottledLog log;
    private readonly SpoolFile spool;
    private readonly SpoolWriter writer;
    private readonly SampleIntake intake;
    private readonly (ISource Source, SourceStatus Status)[] sources;
    private readonly DeliveryLoop[] sinks;

    /// <param name="forget">Databases that have left the config, and whose waiting rows may be given up.</param>
    public GatewayHost(GatewayConfig config, IReadOnlyList<string> forget, ThrottledLog log)
    {
        (this.config, this.log) = (config, log);
        string[] databases = [.. config.Databases.Select(database => database.Name)];
        spool = new SpoolFile(config.Spool.Folder, databases, log);
        spool.Transact(db => DatabaseRoster.Update(db, databases, forget));
        writer = new SpoolWriter(spool, config.Spool.MaxBytes, log);
        intake = new SampleIntake(writer, log);
        sources = [.. config.Sources.Select(source => (source, new SourceStatus(source.Name, log)))];
        sinks = [.. config.Databases.Select(database => new DeliveryLoop(database, spool, intake.Catalog, log))];
        intake.RestoreAlarms(sources.Select(each => each.Status));
        HealthMonitor = new HealthMonitor(Status, intake);
    }

    internal SampleIntake Intake => intake;

    internal HealthMonitor HealthMonitor { get; }

    public void Dispose()
    {
        intake.Dispose();
        writer.Dispose();
        spool.Dispose();
    }

    public async Task RunAsync(CancellationToken stop)
    {
        using var stopSources = CancellationTokenSource.CreateLinkedTokenSource(stop);
        using CancellationTokenSource stopIntake = new(), finishSinks = new(), abortSinks = new();
        var ledger = new StatusSource(Status, config.LedgerInterval);
        Task[] reading =
        [
            .. sources.Select(each => Start(() => each.Source.RunAsync(OutletFor(each.Status), stopSources.Token))),
            Start(() => ledger.RunAsync(OutletFor(new SourceStatus(StatusSource.Name, log)), stopSources.Token)),
            Start(() => HealthMonitor.RunAsync(stopSources.Token)),
        ];
        Task spooling = Start(() => intake.RunAsync(stopIntake.Token));
        Task[] storing = [.. sinks.Select(sink => Start(() => sink.RunAsync(finishSinks.Token, abortSinks.Token)))];
        Task[] parts = [.. reading, spooling, .. storing];

        // No part ends before it is told to. If a bug ends one, a gateway that exits is better than one that seems to work.
        await Task.WhenAny([.. parts, Task.Delay(Timeout.Infinite, stop)]);
        await stopSources.CancelAsync();
        await Task.WhenAny(Task.WhenAll(reading), Task.Delay(TimeForSources, CancellationToken.None));
        await stopIntake.CancelAsync();
        await Task.WhenAny(spooling);
        await finishSinks.CancelAsync();
        abortSinks.CancelAfter(TimeForSinks);
        await Task.WhenAny(Task.WhenAll(storing));
        Array.ForEach(sinks, sink => sink.Dispose());

        await Task.WhenAll(parts.Where(part => part.IsFaulted));
        SayFarewell();
    }

    private static Task Start(Func<Task> part) => Task.Run(part);

    private SourceOutlet OutletFor(SourceStatus status) =>
        new(intake, status, SensorInfo.IdOf(StatusFigure.Up("source", status.Name, null).SensorName(config.Name)));

    public GatewayStatus Status() => new(
        config.Name,
        new SpoolHealth(intake.Problem, writer.Bytes, writer.Capacity),
        [.. sources.Select(each => SourceHealth.Of(each.Source, each.Status))],
        [.. sinks.Select(sink => sink.Health())],
        intake.WithAlarms(board => board.Count));

    private void SayFarewell()
    {
        foreach (DatabaseHealth database in Status().Databases)
        {
            if (database.Ledger is Ledger ledger)
            {
                log.Info("gateway", $"Stopped. {database.Name}: {ledger.Received} received = {ledger.Stored} stored + {ledger.Waiting} waiting"
                    + $" + {ledger.Dropped.Evicted} evicted + {ledger.Dropped.Refused} refused + {ledger.Dropped.Damaged} damaged.");
            }
        }

        if (intake.Problem is string problem)
        {
            throw new IOException($"The last rows could not be spooled; the next start fetches them from history, or records a gap. {problem}");
        }
    }
}
