using SciTS.Archive.Summarising;
using SciTS.Archive.Timelines;

namespace SciTS.Archive.Retention;

/// <summary>What retention removed, or would remove.</summary>
/// <param name="RawBefore">The samples and events were older than this.</param>
/// <param name="SummariesBefore">Set if summaries that were older than this went too.</param>
/// <param name="IsPartial">Whether old rows stayed because they are not summarised yet.</param>
public sealed record Removal(long RawBefore, long Samples, long Events, long? SummariesBefore = null, bool IsPartial = false);

/// <summary>How long a database keeps its raw rows and its summaries.</summary>
/// <param name="KeepSummaries">No shorter than <paramref name="Keep"/>. Null is for ever.</param>
public sealed record RetentionPolicy(long Keep, long? KeepSummaries)
{
    /// <summary>A clock that is further off than this may be years off, and would then remove everything.</summary>
    private const long LargestClockError = 5 * Micros.Minute;

    /// <summary>Tells imports how long this gateway keeps rows.</summary>
    /// <param name="policy">Null says that it removes none.</param>
    public static async Task PublishAsync(
        IMonitoringDatabase database, string gateway, RetentionPolicy? policy, CancellationToken cancel)
    {
        await using IRecordStore store = await database.OpenRecordsAsync(cancel);
        await (policy is null
            ? SummaryRecords.RemoveAsync<RetentionRule>(store, gateway, cancel)
            : SummaryRecords.PutAsync(store, gateway, new RetentionRule(policy.Keep), cancel));
    }

    /// <summary>Counts what would go once it is summarised, the standing values included. It changes nothing.</summary>
    /// <param name="now">By our own clock.</param>
    /// <returns>Null if the database has no monitoring tables to read.</returns>
    public async Task<Removal?> PreviewAsync(IMonitoringDatabase database, long now, CancellationToken cancel)
    {
        await using IHistoryTables? tables = await TryOpenAsync(database, cancel);
        if (tables is null)
        {
            return null;
        }

        await CheckClockAsync(database, tables, now, cancel);
        long before = await CutOffAsync(tables, now - Keep, cancel);
        var old = new RowFilter(Sensors: null, [new TimeRange(0, before)]);
        RowExtent samples = await tables.MeasureSamplesAsync(old, cancel);
        RowExtent events = await tables.MeasureEventsAsync(old, cancel);
        return new Removal(before, samples.Count, events.Count, SummaryCutOff(now, before));
    }

    /// <param name="clock">Our own.</param>
    /// <returns>Null if someone else is at work on the summaries, so that nothing was done.</returns>
    public async Task<Removal?> TryApplyAsync(IMonitoringDatabase database, TimeProvider clock, CancellationToken cancel)
    {
        await using SummarySession session = await SummarySession.OpenAsync(database, cancel);
        long now = clock.Now();
        await session.Deadline.RunAsync(token => CheckClockAsync(database, session.Tables, now, token), cancel);
        Removal? removal = null;
        await session.TryAloneAsync(
            async claim =>
            {
                long summarised = (await session.ReadRecordsAsync(claim.Lost)).Progress.Until;
                long before = await CutOffAsync(session.Tables, Math.Min(now - Keep, summarised), claim.Lost);
                var remover = new Remover(session, claim);
                removal = await remover.RemoveRowsAsync(before);
                removal = removal with { IsPartial = removal.IsPartial || summarised < now - Keep };
                if (SummaryCutOff(now, before) is long time && await remover.TryRemoveSummariesAsync(time))
                {
                    removal = removal with { SummariesBefore = time };
                }
            },
            cancel);
        return removal;
    }

    private static async Task<IHistoryTables?> TryOpenAsync(IMonitoringDatabase database, CancellationToken cancel)
    {
        try
        {
            return await database.OpenHistoryAsync(toWrite: false, cancel);
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Setup)
        {
            return null;
        }
    }

    private static async Task<long> CutOffAsync(IHistoryTables tables, long time, CancellationToken cancel) =>
        TimeMath.Floor(await tables.FindPartitionStartAsync(Math.Max(0, time), cancel), Summary.Quarter);

    private static async Task CheckClockAsync(IDatabase database, IHistoryTables tables, long now, CancellationToken cancel)
    {
        long server = await tables.ReadClockAsync(cancel);
        if (Math.Abs(server - now) > LargestClockError)
        {
            throw new DatabaseException(
                DatabaseFault.Setup,
                $"This machine's clock says {Micros.ToIso(TimeMath.Floor(now, Micros.Second))}, but that of {database.Address} "
                + $"says {Micros.ToIso(TimeMath.Floor(server, Micros.Second))}; set the one that is wrong.");
        }
    }

    private long? SummaryCutOff(long now, long rawBefore) =>
        KeepSummaries is long keep ? TimeMath.Floor(Math.Clamp(now - keep, 0, rawBefore), Micros.Day) : null;
}
