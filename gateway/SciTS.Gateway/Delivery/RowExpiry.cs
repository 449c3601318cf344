using Microsoft.Extensions.Logging;

namespace SciTS.Gateway.Delivery;

/// <summary>Removes the rows that are older than one database's retention.</summary>
internal sealed class RowExpiry(DatabaseConfig config, ILogger log, TimeProvider clock)
{
    private static readonly TimeSpan Interval = TimeSpan.FromHours(1);

    private long? lastRun;

    /// <summary>On a connection of its own, so that its failure is no failure of storing.</summary>
    public async Task RunIfDueAsync(CancellationToken abort)
    {
        if (config.Retention is not long retention || (lastRun is long last && clock.GetElapsedTime(last) < Interval))
        {
            return;
        }

        lastRun = clock.GetTimestamp();
        long oldestKept = Math.Max(0, clock.Now() - retention);
        try
        {
            await using IMonitoringWriter writer =
                await config.Deadline.GetAsync(config.Database.OpenMonitoringWriterAsync, abort);
            await new Deadline(config.Database, Interval / 4)
                .RunAsync(token => writer.ExpireAsync(new(0, oldestKept), token), abort);
        }
        catch (DatabaseException error)
        {
            log.LogWarning("Old rows were not removed; the next try is in an hour. {Cause}", error.Message);
        }
    }
}
