using Microsoft.Extensions.Logging;
using SciTS.Archive.Retention;
using SciTS.Archive.Summarising;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Upkeep;

/// <summary>
/// Keeps one database's summaries and applies its retention, on connections of its own. It neither holds up delivery nor waits
/// for it, so it can free a database that is too full to take rows.
/// </summary>
internal sealed class UpkeepLoop(string gateway, DeliveryLoop delivery, ILoggerFactory logs, TimeProvider clock)
{
    private const string SummariesFinding = "summaries";
    private const string RetentionFinding = "retention";

    private static readonly TimeSpan FirstPause = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan Pause = TimeSpan.FromSeconds(20);
    private static readonly TimeSpan RetentionInterval = TimeSpan.FromHours(1);
    private static readonly TimeSpan RetentionRetry = TimeSpan.FromMinutes(2);

    private readonly DatabaseConfig config = delivery.Config;
    private readonly ILogger log = logs.CreateLogger(delivery.Config.Name);
    private (long Timestamp, TimeSpan Wait)? nextRetention;
    private bool isPublished;

    public async Task RunAsync(CancellationToken stop)
    {
        // Delivery makes the tables. If it cannot connect, there may still be some to free.
        long started = clock.GetTimestamp();
        do
        {
            await clock.PauseAsync(FirstPause, stop);
        }
        while (delivery.Outage is not null && clock.GetElapsedTime(started) < Pause && !stop.IsCancellationRequested);

        while (!stop.IsCancellationRequested)
        {
            await TryAsync(SummariesFinding, "Its summaries are not kept up, so long questions get slow.", SummariseAsync, stop);
            await TryAsync(RetentionFinding, "Retention has removed nothing.", ExpireIfDueAsync, stop);
            await clock.PauseAsync(Pause, stop);
        }
    }

    private async Task SummariseAsync(CancellationToken stop)
    {
        long lastReport = clock.GetTimestamp();
        await Summaries.TryCatchUpAsync(config.Database, Report, stop);
        delivery.Findings.Clear(SummariesFinding, "Its summaries are kept up again.");

        void Report(long reached)
        {
            if (clock.GetElapsedTime(lastReport) > TimeSpan.FromMinutes(5))
            {
                log.LogInformation("Summarising, and at {Time}.", Micros.ToIso(reached));
                lastReport = clock.GetTimestamp();
            }
        }
    }

    private async Task ExpireIfDueAsync(CancellationToken stop)
    {
        RetentionPolicy? policy = config.RetentionPolicy;
        if (!isPublished)
        {
            await config.Deadline.RunAsync(token => RetentionPolicy.PublishAsync(config.Database, gateway, policy, token), stop);
            delivery.Findings.Clear(RetentionFinding);
            isPublished = true;
        }

        if (policy is null || (nextRetention is var (last, wait) && clock.GetElapsedTime(last) < wait))
        {
            return;
        }

        nextRetention = (clock.GetTimestamp(), RetentionRetry);
        if (await policy.TryApplyAsync(config.Database, clock, stop) is not Removal removal)
        {
            nextRetention = null;
            return;
        }

        nextRetention = (clock.GetTimestamp(), removal.IsPartial ? RetentionRetry : RetentionInterval);
        delivery.Findings.Clear(RetentionFinding, "Retention works again.");
        if (removal.Samples + removal.Events > 0 || removal.SummariesBefore is not null)
        {
            log.LogInformation("Retention removed {Removal}.", RetentionText.Of(removal));
        }
    }

    /// <summary>No failure here, not even a bug, may end the recording.</summary>
    private async Task TryAsync(string finding, string effect, Func<CancellationToken, Task> work, CancellationToken stop)
    {
        try
        {
            await work(stop);
        }
        catch (Exception error)
        {
            // A database that is down is delivery's news.
            bool isDown = error is DatabaseException { Fault: DatabaseFault.Unavailable } && delivery.Outage is not null;
            if (!stop.IsCancellationRequested && !isDown)
            {
                delivery.Findings.Raise(finding, Level.Attention, $"{effect} {error.Message}");
            }
        }
    }
}
