namespace SciTS.Archive.Timelines;

/// <summary>What breaks into the values of some sensors: gaps, and the ends of imported files.</summary>
internal sealed class Interruptions
{
    /// <summary>Files that lie closer together than this are one recording, as when a logger begins a file each day.</summary>
    public const long ShortestPause = Micros.Hour;

    private readonly Catalog catalog;
    private readonly ILookup<(SpanKind Kind, long Sensor), SensorSpan> spans;
    private readonly Dictionary<Origin, Periods> sourceGaps = [];

    private Interruptions(Catalog catalog, List<SensorSpan> stored, SensorSpan[] current)
    {
        (this.catalog, Stored, Current) = (catalog, stored, current);
        spans = current.ToLookup(span => (span.Kind, span.Sensor));
    }

    /// <summary>As the table of spans has them.</summary>
    public IReadOnlyList<SensorSpan> Stored { get; }

    /// <summary>With the gaps of unsummarised times taken from the events.</summary>
    public IReadOnlyList<SensorSpan> Current { get; }

    public static async Task<Interruptions> ReadAsync(
        Snapshot snapshot, IReadOnlyList<long> sensors, TimeRange range, Periods unsummarised, CancellationToken cancel)
    {
        long[] holders = [.. sensors.Union(snapshot.Catalog.HeartbeatsOf(sensors))];
        List<SensorSpan> stored = snapshot.HasSummaries ? await snapshot.Tables.ReadSpansAsync(holders, range, cancel) : [];
        var filter = new RowFilter(holders, unsummarised.Within(range with { From = 0 })) { Kinds = [EventKinds.Gap] };
        List<SensorEvent> events = await snapshot.Tables.ReadEventsAsync(filter, cancel);

        IEnumerable<SensorSpan> fresh = events.Select(row => row.AsGap()!.Value)
            .Select(gap => new SensorSpan(SpanKind.Gap, gap.Sensor, gap.From, Math.Clamp(gap.Until, gap.From, Micros.MaxTime)));
        IEnumerable<SensorSpan> current = stored.Where(IsTrusted).Concat(fresh)
            .GroupBy(span => (span.Kind, span.Sensor, span.From), (_, same) => same.MaxBy(span => span.Until));
        return new Interruptions(snapshot.Catalog, stored, [.. current]);

        bool IsTrusted(SensorSpan span) =>
            span.Kind != SpanKind.Gap || span.From < snapshot.Progress.RawFrom || unsummarised.Around(span.From) is null;
    }

    /// <summary>The gap that hides the sensor at this moment. At a gap's very start, all is still known.</summary>
    public static TimeRange? GapAt(Periods gaps, long time) => gaps.Around(time) is { } gap && gap.From < time ? gap : null;

    /// <summary>Its own and its source's. A file's last moment is among them, so that it adds no time to a mean.</summary>
    public Periods GapsOf(long sensor)
    {
        Origin origin = catalog.OriginOf(sensor);
        if (!sourceGaps.TryGetValue(origin, out Periods? shared))
        {
            sourceGaps[origin] = shared = new Periods(catalog.HeartbeatsOf(origin).SelectMany(OwnGapsOf));
        }

        TimeRange[] own = [.. OwnGapsOf(sensor), .. EndsOf(sensor).Select(end => new TimeRange(end.Time - 1, end.Time))];
        return own is [] ? shared : new Periods(shared.Ranges.Concat(own));
    }

    /// <summary>The readings that make the sensor unknown just after each of its imported recordings.</summary>
    public IEnumerable<Step> EndsOf(long sensor)
    {
        if (!spans.Contains((SpanKind.Import, sensor)))
        {
            return [];
        }

        var recordings =
            new Periods(spans[(SpanKind.Import, sensor)].Select(file => new TimeRange(file.From, file.Until + ShortestPause)));
        return recordings.Ranges.Select(recording => new Step(recording.To - ShortestPause + 1, SensorState.Ended));
    }

    public long? LastEndOf(SpanKind kind, long sensor) => spans[(kind, sensor)].Max(span => (long?)span.Until);

    private IEnumerable<TimeRange> OwnGapsOf(long sensor) =>
        spans[(SpanKind.Gap, sensor)].Select(gap => new TimeRange(gap.From, gap.Until));
}
