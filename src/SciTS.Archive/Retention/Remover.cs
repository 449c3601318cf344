using SciTS.Archive.Summarising;
using SciTS.Archive.Timelines;

namespace SciTS.Archive.Retention;

/// <summary>Removes old rows and summaries. What readers need is stored first, so it may be killed at any point.</summary>
internal sealed class Remover(SummarySession session, Claim claim)
{
    private IHistoryTables Tables => session.Tables;

    private CancellationToken Cancel => claim.Lost;

    /// <param name="before">All rows before this time are summarised, except where a note says otherwise.</param>
    public async Task<Removal> RemoveRowsAsync(long before)
    {
        var old = new TimeRange(0, before);
        (long samples, long events) = old.IsEmpty() ? default : await CountAsync(old);
        if (samples + events == 0)
        {
            return new Removal(before, 0, 0);
        }

        await claim.AnnounceRemovalAsync(before);
        (Snapshot snapshot, _) = await session.TakeSnapshotAsync(Cancel);
        (TimeRange Range, bool IsInside)[] parts = [.. new Periods(snapshot.Changes.Select(change => change.Range)).Cut(old)];
        TimeRange[] summarised = [.. parts.Where(part => !part.IsInside).Select(part => part.Range)];
        bool isPartial = parts.Any(part => part.IsInside);
        StandingRows kept = await StandingRows.FindAsync(snapshot, before, Cancel);
        if (summarised is [] || (samples == kept.Samples && events == kept.Events))
        {
            return new Removal(before, 0, 0, IsPartial: isPartial);
        }

        await KeepLastHeartbeatsAsync(snapshot, before);
        await AnnounceAsync(snapshot.Progress with { RawFrom = Math.Max(snapshot.Progress.RawFrom, before) });
        await using IMonitoringWriter writer = await session.Database.OpenMonitoringWriterAsync(Cancel);
        foreach (TimeRange range in summarised)
        {
            await writer.ExpireAsync(range, Cancel);
            claim.NoteProgress();
        }

        await kept.PutBackAsync(writer, Cancel);
        (long samplesLeft, long eventsLeft) = await CountAsync(old);
        await claim.AnnounceRemovalAsync(0);
        return new Removal(before, Math.Max(0, samples - samplesLeft), Math.Max(0, events - eventsLeft), IsPartial: isPartial);
    }

    /// <summary>Leaves what each sensor was at that time as a summary without a length.</summary>
    /// <returns>Whether there were any to remove.</returns>
    public async Task<bool> TryRemoveSummariesAsync(long before)
    {
        (Snapshot snapshot, _) = await session.TakeSnapshotAsync(Cancel);
        SummaryProgress progress = snapshot.Progress;
        if (before <= progress.SummariesFrom)
        {
            return false;
        }

        Standing standing = await Standing.ReadAsync(snapshot, snapshot.Catalog.Ids, before, interruptions: null, Cancel);
        if (!standing.Steps.Values.Any(step => step.Time >= progress.SummariesFrom))
        {
            return false;
        }

        await Tables.SaveAsync([.. standing.Steps.Select(each => SummaryOf(each.Key, each.Value, before))], Cancel);
        await AnnounceAsync(progress with { SummariesFrom = before, RawFrom = Math.Max(progress.RawFrom, before) });
        await Tables.RemoveSummariesAsync(before, Cancel);
        return true;
    }

    private static Summary SummaryOf(long sensor, Step step, long time)
    {
        var tally = new Tally(Periods.None);
        tally.Add(step);
        return tally.ToSummary(sensor, time, length: 0);
    }

    private async Task AnnounceAsync(SummaryProgress progress)
    {
        await session.SaveAsync(progress, Cancel);
        await Task.Delay(Snapshot.NoticeOfRemoval, Cancel);
    }

    private async Task<(long Samples, long Events)> CountAsync(TimeRange range)
    {
        var filter = new RowFilter(Sensors: null, [range]);
        RowExtent samples = await Tables.MeasureSamplesAsync(filter, Cancel);
        RowExtent events = await Tables.MeasureEventsAsync(filter, Cancel);
        claim.NoteProgress();
        return (samples.Count, events.Count);
    }

    /// <summary>For a source that was last heard in the time that is about to go.</summary>
    private async Task KeepLastHeartbeatsAsync(Snapshot snapshot, long before)
    {
        long[] all = [.. snapshot.Catalog.Heartbeats];
        Dictionary<long, long> later =
            await LastHeard.FindHeartbeatsAsync(Tables, all, new TimeRange(before, TimeMath.End), Cancel);
        Dictionary<long, long> last =
            await LastHeard.FindHeartbeatsAsync(Tables, [.. all.Except(later.Keys)], new TimeRange(0, before), Cancel);
        await Tables.SaveAsync(
            [.. last.Select(each => new SensorSpan(SpanKind.Heard, each.Key, each.Value, each.Value))], Cancel);
    }
}
