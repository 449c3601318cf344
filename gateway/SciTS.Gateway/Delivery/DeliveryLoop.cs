using System.Diagnostics;
using SciTS.Gateway.Health;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Delivery;

/// <summary>Carries the spool's rows to one database, at that database's own pace, and retries without end.</summary>
internal sealed class DeliveryLoop(DatabaseConfig config, SpoolFile spool, SensorCatalog catalog, ThrottledLog log) : IDisposable
{
    private const int SensorsAtOnce = 20_000;

    /// <summary>Databases prefer few large writes, and ClickHouse makes a part of each.</summary>
    private static readonly TimeSpan WriteInterval = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan ExpiryInterval = TimeSpan.FromHours(1);

    private readonly DeliverySender courier = new(config, spool, log);
    private readonly Backoff backoff = new();
    private readonly RecentLoss losses = new();
    private int registered;
    private long? lastExpiry;
    private string? outage = "It has not connected yet.";
    private string? collision;

    public DatabaseHealth Health()
    {
        Ledger? ledger = ReadLedger();
        string? loss = ledger is null ? null : losses.Observe(ledger.Dropped);
        return new DatabaseHealth(config.Name, config.Database.Address, outage ?? loss ?? collision, ledger);
    }

    /// <param name="finish">No more rows will come: deliver those that wait, and return.</param>
    /// <param name="abort">Return now. The rows stay in the spool.</param>
    public async Task RunAsync(CancellationToken finish, CancellationToken abort)
    {
        for (bool isLastTry = false; !isLastTry; await backoff.WaitAsync(finish))
        {
            isLastTry = finish.IsCancellationRequested;
            try
            {
                await ServeAsync(finish, abort);
                return;
            }
            catch (Exception error) when (error is DatabaseException or IOException or UnauthorizedAccessException)
            {
                outage = error.Message;
                log.Error(config.Name, $"{error.Message} Its rows wait in the spool.");
            }
            catch (OperationCanceledException) when (abort.IsCancellationRequested)
            {
                return;
            }
        }
    }

    public void Dispose() => courier.Dispose();

    private Ledger? ReadLedger()
    {
        try
        {
            return spool.Transact(db => CursorTable.LedgerOf(db, config.Name));
        }
        catch (IOException)
        {
            // The intake reports the spool's problem.
            return null;
        }
    }

    private async Task ServeAsync(CancellationToken finish, CancellationToken abort)
    {
        ServerInfo server = await Deadline.ForLogin(config.Database).GetAsync(config.Database.InspectAsync, abort);
        await using IMonitoringWriter writer = await config.Deadline.GetAsync(config.Database.OpenMonitoringWriterAsync, abort);
        // It may have come back empty.
        (registered, collision) = (0, null);
        while (true)
        {
            bool isLastRound = finish.IsCancellationRequested;
            await RegisterSensorsAsync(writer, abort);
            bool hasMore = await courier.DeliverAsync(writer, StreamKind.Events, abort) | await courier.DeliverAsync(writer, StreamKind.Samples, abort);
            backoff.Reset();
            if (outage is not null)
            {
                outage = null;
                log.Info(config.Name, $"Storing in {config.Database.Address}, version {server.Version}.");
            }

            if (hasMore)
            {
                continue;
            }

            if (isLastRound)
            {
                return;
            }

            await ExpireIfDueAsync(abort);
            await Task.Delay(WriteInterval, finish).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private async Task RegisterSensorsAsync(IMonitoringWriter writer, CancellationToken abort)
    {
        for (int revision = catalog.Revision; registered < revision;)
        {
            int end = Math.Min(revision, registered + SensorsAtOnce);
            await RegisterAsync(writer, catalog.Changes(registered, end), abort);
            registered = end;
        }
    }

    /// <summary>One name that the database refuses must hold up neither the other names nor any values.</summary>
    private async Task RegisterAsync(IMonitoringWriter writer, SensorInfo[] sensors, CancellationToken abort)
    {
        try
        {
            foreach (SensorInfo stored in await config.Deadline.GetAsync(token => writer.RegisterAsync(sensors, token), abort))
            {
                collision = $"The id {stored.Id} is {stored.Name}'s in its catalog, but {Array.Find(sensors, s => s.Id == stored.Id)?.Name} has it too, "
                    + "so their values mix. Give that one another Id or, if it is the same sensor, rename it in the table sensors; then restart.";
                log.Error(config.Name, collision);
            }
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Refused && sensors is [SensorInfo only])
        {
            log.Error(config.Name, $"{only.Name} is missing from its catalog. {error.Message}");
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Refused)
        {
            await RegisterAsync(writer, sensors[..(sensors.Length / 2)], abort);
            await RegisterAsync(writer, sensors[(sensors.Length / 2)..], abort);
        }
    }

    /// <summary>On a connection of its own, so that its failure is no failure of storing.</summary>
    private async Task ExpireIfDueAsync(CancellationToken abort)
    {
        if (config.Retention is not long retention || (lastExpiry is long last && Stopwatch.GetElapsedTime(last) < ExpiryInterval))
        {
            return;
        }

        lastExpiry = Stopwatch.GetTimestamp();
        try
        {
            await using IMonitoringWriter writer = await config.Deadline.GetAsync(config.Database.OpenMonitoringWriterAsync, abort);
            await new Deadline(config.Database, ExpiryInterval / 4).RunAsync(token => writer.ExpireAsync(Math.Max(0, Micros.Now - retention), token), abort);
        }
        catch (DatabaseException error)
        {
            log.Warning(config.Name, $"Old rows were not removed; the next try is in an hour. {error.Message}");
        }
    }
}
