using Microsoft.Extensions.Logging;
using SciTS.Gateway.Findings;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Delivery;

/// <summary>Carries the spool's rows to one database, at that database's own pace, and retries without end.</summary>
internal sealed class DeliveryLoop : IDisposable
{
    /// <summary>Databases prefer few large writes, and ClickHouse makes a part of each.</summary>
    private static readonly TimeSpan WriteInterval = TimeSpan.FromSeconds(1);

    private readonly ILogger log;
    private readonly TimeProvider clock;
    private readonly CatalogSender sensors;
    private readonly RowSender rows;
    private readonly RowExpiry expiry;
    private readonly Backoff backoff;

    public DeliveryLoop(DatabaseConfig config, SpoolFile spool, SensorCatalog catalog, ILoggerFactory logs, TimeProvider clock)
    {
        Config = config;
        log = logs.CreateLogger(config.Name);
        this.clock = clock;
        Findings = new FindingList($"database {config.Name}", log, clock);
        sensors = new CatalogSender(config, catalog, log);
        rows = new RowSender(config, spool, log);
        expiry = new RowExpiry(config, log, clock);
        backoff = new Backoff(clock);
    }

    public DatabaseConfig Config { get; }

    public FindingList Findings { get; }

    /// <summary>Why nothing is being stored, or null.</summary>
    public string? Outage { get; private set; } = "It has not connected yet.";

    /// <inheritdoc cref="CatalogSender.Collision"/>
    public string? Collision => sensors.Collision;

    /// <param name="finish">No more rows will come: deliver those that wait, and return.</param>
    /// <param name="abort">Return now. The rows stay in the spool.</param>
    public async Task RunAsync(CancellationToken finish, CancellationToken abort)
    {
        while (true)
        {
            bool isLastTry = finish.IsCancellationRequested;
            try
            {
                await ServeAsync(finish, abort);
                return;
            }
            catch (Exception error) when (error is DatabaseException or IOException or UnauthorizedAccessException)
            {
                Outage = error.Message;
                log.LogError("{Cause} Its rows wait in the spool.", error.Message);
            }
            catch (OperationCanceledException) when (abort.IsCancellationRequested)
            {
                return;
            }

            if (isLastTry)
            {
                return;
            }

            await backoff.WaitAsync(finish);
        }
    }

    public void Dispose() => rows.Dispose();

    private async Task ServeAsync(CancellationToken finish, CancellationToken abort)
    {
        IMonitoringDatabase database = Config.Database;
        ServerInfo server = await Deadline.ForLogin(database).GetAsync(database.InspectAsync, abort);
        await using IMonitoringWriter writer = await Config.Deadline.GetAsync(database.OpenMonitoringWriterAsync, abort);
        sensors.StartOver();
        while (true)
        {
            bool isLastRound = finish.IsCancellationRequested;
            await sensors.SendChangesAsync(writer, abort);
            bool hasMoreEvents = await rows.SendAsync(writer, StreamKind.Events, abort);
            bool hasMoreSamples = await rows.SendAsync(writer, StreamKind.Samples, abort);
            backoff.Reset();
            if (Outage is not null)
            {
                Outage = null;
                log.LogInformation("Storing in {Address}, version {Version}.", database.Address, server.Version);
            }

            if (hasMoreEvents || hasMoreSamples)
            {
                continue;
            }

            if (isLastRound)
            {
                return;
            }

            await expiry.RunIfDueAsync(abort);
            await clock.PauseAsync(WriteInterval, finish);
        }
    }
}
