namespace SciTS.Archive.Timelines;

/// <summary>The tables, with what was known of their summaries when a question or a piece of work began.</summary>
/// <param name="HasSummaries">Whether their tables exist.</param>
/// <param name="Changes">All that are noted, due or not.</param>
internal sealed record Snapshot(
    IHistoryTables Tables, Catalog Catalog, bool HasSummaries, SummaryProgress Progress, IReadOnlyList<Change> Changes)
{
    /// <summary>Each costs a few queries, and joining two costs only the raw rows between them.</summary>
    private const int MostRawRanges = 8;

    /// <summary>Retention waits this long between announcing a removal and making it, so a quicker answer is whole.</summary>
    public static TimeSpan NoticeOfRemoval => TimeSpan.FromSeconds(1);

    public static Snapshot Of(IHistoryTables tables, Catalog catalog, bool hasSummaries, SummaryRecords records) => new(
        tables,
        catalog,
        hasSummaries,
        hasSummaries ? records.Progress : records.Progress with { Until = 0 },
        [.. records.Notes.Values.SelectMany(note => note.Changes)]);

    /// <summary>The times for which the summaries of these sensors are missing or out of date.</summary>
    public Periods Unsummarised(IReadOnlyList<long> sensors)
    {
        HashSet<long> own = Changes.Count == 0 ? [] : [.. sensors];
        long[] heartbeats = Changes.Count == 0 ? [] : Catalog.HeartbeatsOf(sensors);
        long until = sensors.All(Catalog.Has) ? Progress.Until : 0;
        IEnumerable<TimeRange> changed = Changes.Where(BearsOnThem).Select(change => change.Range);
        return new Periods(changed.Append(new TimeRange(until, TimeMath.End))).Joined(MostRawRanges);

        bool BearsOnThem(Change change) =>
            change.Sensors is null || own.Overlaps(change.Sensors) || (change.IsGap && heartbeats.Any(change.Sensors.Contains));
    }

    /// <summary>Leaves out those whose rows were deleted.</summary>
    public async Task<List<Summary>> ReadSummariesAsync(
        IReadOnlyList<long> sensors, IReadOnlyList<SummaryRange> ranges, CancellationToken cancel)
    {
        List<Summary> found = HasSummaries && ranges.Count > 0 ? await Tables.ReadSummariesAsync(sensors, ranges, cancel) : [];
        found.RemoveAll(summary => summary.State == SensorState.Empty);
        return found;
    }

    /// <summary>The summaries that stand in for those raw rows of the ranges that retention has removed.</summary>
    public SummaryRange[] StandInsFor(IEnumerable<TimeRange> ranges) =>
    [
        .. ranges.Select(range => range.Within(new TimeRange(Progress.SummariesFrom, Progress.RawFrom)))
            .Where(range => !range.IsEmpty())
            .Select(range => new SummaryRange(Summary.Quarter, Change.WholeQuarters(range))),
    ];
}
