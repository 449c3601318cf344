using SciTS.Gateway.Findings;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Delivery;

/// <summary>What one look at a database has found.</summary>
/// <param name="Objection">Why nothing may be delivered just now, or null.</param>
/// <param name="HasLostRows">Whether it has gone back to an earlier state.</param>
internal readonly record struct DatabaseVerdict(string? Objection, bool HasLostRows = false);

/// <summary>
/// Finds out what has happened to a database behind the gateway's back: another gateway of its name, an import, or a restore.
/// It looks on each new connection and then at every beat, so the deliveries in between cost no further request.
/// </summary>
internal sealed class DatabaseGuard(
    DatabaseConfig config, GatewayProgress progress, LossDetector losses, RepeatFilter filter, SpoolFile spool,
    FindingList findings)
{
    /// <summary>How much later than its record's renewal, and how much earlier than its arrival, a row's time may be.</summary>
    private const long Slack = Micros.Minute;

    /// <summary>An import can hardly hold rows that are younger than this.</summary>
    private const double BacklogSeconds = 3;

    private readonly NameClaim claim = new(config, progress, spool);
    private long? lastLook;
    private bool awaitsImport;

    public bool IsDue => lastLook is not long last || spool.Clock.GetElapsedTime(last) >= progress.Beat;

    /// <summary>For a new connection.</summary>
    public void StartOver()
    {
        lastLook = null;
        claim.StartOver();
    }

    /// <param name="lastStored">A sample that the database must have.</param>
    /// <param name="signsOff">Whether the gateway is stopping, and leaves its name to the next.</param>
    /// <exception cref="NameTakenException">A running gateway has this one's name.</exception>
    public async Task<DatabaseVerdict> LookAsync(DatabaseLink link, (long Sensor, long Time)? lastStored, bool signsOff)
    {
        NameHolder? holder = await claim.ReadHolderAsync(link);
        if (claim.Judge(holder) is string objection)
        {
            return new DatabaseVerdict(objection);
        }

        if (!claim.IsThisRun(holder))
        {
            long now = spool.Clock.Now();
            filter.StartOver(storedUntil: holder is null ? now : Math.Min(now, holder.RenewedAt + Slack));
        }

        // Only after a broken connection: at other times a missing sample is one that somebody has deleted.
        bool hasLostRows = await losses.CheckAsync(link, holder, lastLook is null ? lastStored : null);
        if (!await claim.RenewAsync(link, holder, losses.Heartbeat, signsOff))
        {
            return new DatabaseVerdict("Another gateway of this name has started at the same moment.", hasLostRows);
        }

        await ReadImportsAsync(link);
        lastLook = spool.Clock.GetTimestamp();
        return new DatabaseVerdict(Objection: null, hasLostRows);
    }

    /// <summary>Each looks for a row before it stores it, so import and gateway must not store one period at once.</summary>
    public async Task<bool> MustAwaitImportAsync(DatabaseLink link)
    {
        if (awaitsImport || spool.LedgerOf(config.Name)!.LagSeconds > BacklogSeconds)
        {
            await ReadImportsAsync(link);
        }

        return awaitsImport;
    }

    private async Task ReadImportsAsync(DatabaseLink link)
    {
        Dictionary<string, ImportNotice> notices = await link.ReadRecordsAsync<ImportNotice>(ImportNotice.Kind);
        filter.Distrust(until: notices.Values.Select(notice => notice.To).DefaultIfEmpty().Max());

        long now = spool.Clock.Now();
        long oldestWaiting = now - (long)(spool.LedgerOf(config.Name)!.LagSeconds * Micros.Second);
        awaitsImport = notices.Values.Any(each => each.IsRunningAt(now) && each.To > oldestWaiting - Slack && each.From < now);
        if (awaitsImport)
        {
            findings.Raise("import", Level.Attention, "Its rows wait until an import of the same period has ended.");
        }
        else
        {
            findings.Clear("import", "The import has ended.");
        }
    }
}
