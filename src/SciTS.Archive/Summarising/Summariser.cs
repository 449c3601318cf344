using SciTS.Archive.Timelines;

namespace SciTS.Archive.Summarising;

/// <summary>One round of work on the summaries: first the changes that are due, and then the time that has passed.</summary>
/// <param name="onProgress">Is told the time up to which each portion of work reached.</param>
internal sealed class Summariser(SummarySession session, Action<long>? onProgress)
{
    /// <summary>Raw rows only stream by, so a portion may have this many for each summary that it may hold.</summary>
    private const int RowsPerSummary = 25;

    public int SummariesAtOnce { get; init; } = 200_000;

    /// <returns>False if there is work, but someone else holds the claim.</returns>
    public async Task<bool> TryCatchUpAsync(CancellationToken cancel)
    {
        long now = await session.ReadClockAsync(cancel);
        long target = TimeMath.Floor(now - SummaryRecords.Grace, Summary.Quarter);
        SummaryRecords records = await session.ReadRecordsAsync(cancel);
        if (records.Progress.Until >= target && records.Notes.Values.All(note => note.Due > now))
        {
            return true;
        }

        return await session.TryAloneAsync(claim => CatchUpAsync(claim, now, target), cancel);
    }

    private async Task CatchUpAsync(Claim claim, long now, long target)
    {
        (Snapshot snapshot, SummaryRecords records) = await session.TakeSnapshotAsync(claim.Lost);
        SummaryProgress progress = records.Progress;
        KeyValuePair<string, ChangeNote>[] due = [.. records.Notes.Where(note => note.Value.Due <= now)];
        foreach (Change change in Change.Merge(due.SelectMany(note => note.Value.Changes)))
        {
            TimeRange range = change.Range.Within(new TimeRange(progress.SummariesFrom, progress.Until));
            await BuildAsync(claim, snapshot, snapshot.Catalog.SensorsOf(change), range, _ => Task.CompletedTask);
        }

        foreach ((string name, _) in due)
        {
            await SummaryRecords.RemoveAsync<ChangeNote>(session.Store, name, claim.Lost);
        }

        await BuildAsync(
            claim,
            snapshot,
            snapshot.Catalog.Ids,
            new TimeRange(Math.Max(progress.Until, progress.SummariesFrom), target),
            reached => session.SaveAsync(progress with { Until = reached }, claim.Lost));
    }

    private async Task BuildAsync(
        Claim claim, Snapshot snapshot, IEnumerable<long> sensors, TimeRange range, Func<long, Task> onReached)
    {
        if (range.IsEmpty())
        {
            return;
        }

        long[][] groups = [.. Catalog.InGroups(sensors)];
        await foreach (TimeRange portion in RowPortions.CutAsync(range, Summary.Quarter, LoadAsync, claim.Lost))
        {
            long until = Math.Max(snapshot.Progress.Until, portion.To);
            foreach (long[] group in groups)
            {
                await SummaryBuilder.BuildAsync(snapshot, group, portion, until, claim.Lost);
                claim.NoteProgress();
            }

            await onReached(portion.To);
            onProgress?.Invoke(portion.To);
        }

        async Task<(double, TimeRange)> LoadAsync(TimeRange part)
        {
            (double portions, RowExtent all) = (0, default);
            foreach (long[] group in groups)
            {
                RowExtent extent = await snapshot.Tables.MeasureAsync(new RowFilter(group, [part]), claim.Lost);
                extent = extent.With(await MeasureStandInsAsync(snapshot, group, part, claim.Lost));
                double periods = group.Length * (double)(extent.Range.To - extent.Range.From) / Summary.Quarter;
                double summaries = Math.Max(Math.Min(periods, extent.Count), extent.Count / RowsPerSummary);
                (portions, all) = (Math.Max(portions, summaries / SummariesAtOnce), all.With(extent));
                claim.NoteProgress();
            }

            return (portions, all.Range);
        }
    }

    /// <summary>Where the raw rows are gone, their summaries are the load. The longest ones tell how many there can be.</summary>
    private static async Task<RowExtent> MeasureStandInsAsync(
        Snapshot snapshot, long[] sensors, TimeRange range, CancellationToken cancel)
    {
        if (snapshot.StandInsFor([range]) is not [{ Range: TimeRange gone }])
        {
            return default;
        }

        SummaryRange[] pieces = [.. ReadPlan.Shortest(gone, Periods.None).Pieces];
        List<Summary> longest = await snapshot.ReadSummariesAsync(sensors, pieces, cancel);
        return longest.Aggregate(default(RowExtent), (extent, summary) => extent.With(new RowExtent(
            Math.Clamp(summary.Count, 1, summary.Length / Summary.Quarter),
            new TimeRange(summary.FirstTime, summary.LastTime + 1))));
    }
}
