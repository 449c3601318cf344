namespace SciTS.Web.Plotting;

/// <summary>Asks a database for all that one plot needs.</summary>
internal sealed class PlotReader(IMonitoringReader tables, PlotSubject subject, TimeProvider clock, CancellationToken cancel)
{
    public const int MostBuckets = 1_000;
    public const int MostEvents = 10_000;

    /// <summary>Enough to hold the one that a range begins under, whatever alarms came after it.</summary>
    private const int EarlierEvents = 100;
    private const int EventsListed = 50;

    private static readonly long[] RoundIntervals =
    [
        .. new[] { 1, 10, 100, 1_000, 10_000, 100_000, 1_000_000 }.SelectMany(
            micros => new[] { micros, 2L * micros, 5L * micros }),
        .. new[] { 10, 20, 30, 60, 120, 300, 600, 1_200, 1_800 }.Select(seconds => seconds * Micros.Second),
        .. new[] { 1, 2, 3, 6, 12 }.Select(hours => hours * Micros.Hour),
    ];

    private long Sensor => subject.Sensor.Id;

    public static long IntervalFor(TimeRange range)
    {
        long least = ((range.To - range.From) / MostBuckets) + 1;
        return RoundIntervals.FirstOrDefault(interval => interval >= least, ((least / Micros.Day) + 1) * Micros.Day);
    }

    public async Task<Plot> ReadAsync(TimeRange asked)
    {
        (TimeRange range, List<SensorEvent> events) = await ReadEventsAsync(asked);
        List<TimedValue> latest = await tables.ReadLatestSamplesAsync(Sensor, range, MostBuckets + 1, cancel);
        long interval = latest.Count > MostBuckets ? IntervalFor(range) : 1;
        List<SampleBucket> buckets = latest.Count > MostBuckets
            ? await tables.SummarizeAsync(Sensor, range, interval, cancel)
            : [.. Enumerable.Reverse(latest)
                .Select(each => new SampleBucket(each.Time, 1, each.Value, each.Value, each.Value, each.Value))];
        TimedValue? before = await LastBeforeAsync(range.From);

        long present = Math.Clamp(clock.Now(), range.From, range.To);
        long end = Math.Min(range.To, Math.Max(latest is [var last, ..] ? last.Time + 1 : range.From, subject.StoredUntil ?? 0));
        if (end < range.To)
        {
            TimedValue? later = await LastInAsync(range.To, Micros.MaxTime + 1);
            end = later is null ? end : range.To;
        }

        List<PlotPeriod> holes =
            [.. Gaps(events), .. await WithoutNumberAsync(events, before, buckets, interval, Math.Max(end, present))];
        if (subject.SourceIsDown && end < present)
        {
            holes.Add(new PlotPeriod(end, present, EventKinds.Gap, "the source is down"));
        }

        return new Plot(
            subject.Sensor,
            subject.Limits,
            range,
            IsShortened: range != asked,
            interval,
            LineBuilder.Build(new TimeRange(range.From, end), before?.Value, buckets, interval, holes),
            [.. holes.Concat(Alarms(events, present))
                .Select(period => period with { From = Math.Max(period.From, range.From), To = Math.Min(period.To, range.To) })
                .Where(period => period.From < period.To)],
            [.. events.Where(row => row.Time >= range.From).TakeLast(EventsListed).Reverse()]);
    }

    /// <summary>A sample at the very start of a gap is the last one before it.</summary>
    private static IEnumerable<PlotPeriod> Gaps(List<SensorEvent> events) => events.Select(row => row.AsGap()).OfType<Gap>()
        .Select(gap => new PlotPeriod(gap.From + 1, Math.Max(gap.Until, gap.From + 2), EventKinds.Gap, gap.Reason));

    private static IEnumerable<PlotPeriod> Alarms(List<SensorEvent> events, long present)
    {
        IEnumerable<AlarmChange> all = events.Select(row => row.AsAlarmChange()).OfType<AlarmChange>();
        foreach (IGrouping<AlarmCondition, AlarmChange> changes in all.GroupBy(change => change.Condition))
        {
            IEnumerable<long> nextTimes = changes.Skip(1).Select(next => next.Time).Append(present);
            foreach ((AlarmChange change, long until) in changes.Zip(nextTimes))
            {
                if (change.Begins)
                {
                    yield return new PlotPeriod(change.Time, until, EventKinds.Alarm, change.Text);
                }
            }
        }
    }

    /// <summary>From each reading that is no good number until the next reading of any kind.</summary>
    private async Task<List<PlotPeriod>> WithoutNumberAsync(
        List<SensorEvent> events, TimedValue? before, List<SampleBucket> buckets, long interval, long end)
    {
        SensorEvent[] readings = [.. events.Where(row => row.Time >= (before?.Time ?? 0)
            && row.Kind is not (EventKinds.Gap or EventKinds.Conflict or EventKinds.Alarm or EventKinds.Clear))];
        List<PlotPeriod> periods = [];
        int next = 0;
        foreach ((SensorEvent row, long following) in readings.Zip(readings.Skip(1).Select(row => row.Time).Append(end)))
        {
            while (next < buckets.Count && buckets[next].Time <= row.Time)
            {
                next++;
            }

            long until = Math.Min(following, next < buckets.Count ? buckets[next].Time : end);
            long endOfItsBucket = next > 0 ? buckets[next - 1].Time + interval : 0;
            if (row.Time + 1 < endOfItsBucket && endOfItsBucket < until)
            {
                // The sensor may have recovered within the bucket and stayed constant since, which only its samples tell.
                until = (await LastInAsync(row.Time + 1, endOfItsBucket))?.Time ?? until;
            }

            periods.Add(new PlotPeriod(row.Time + 1, until, row.Kind, row.Text));
        }

        return periods.FindAll(period => period.From < period.To);
    }

    /// <returns>
    /// The part of the range whose events fit the limit, and its events in time order, after a few earlier ones.
    /// </returns>
    private async Task<(TimeRange, List<SensorEvent>)> ReadEventsAsync(TimeRange range)
    {
        long[] sensors = [.. subject.GapHolders.Prepend(Sensor).Distinct()];
        List<SensorEvent> events = [];
        foreach (long sensor in sensors)
        {
            List<SensorEvent> latest = await tables.ReadLatestEventsAsync(sensor, range, MostEvents + 1, cancel);
            range = latest.Count > MostEvents ? range with { From = Math.Min(latest[^1].Time + 1, range.To - 1) } : range;
            events.AddRange(latest);
        }

        events.RemoveAll(row => row.Time < range.From);
        foreach (long sensor in range.From > 0 ? sensors : [])
        {
            events.AddRange(await tables.ReadLatestEventsAsync(sensor, new TimeRange(0, range.From), EarlierEvents, cancel));
        }

        return (range, [.. events.Where(row => row.Sensor == Sensor || row.Kind == EventKinds.Gap).OrderBy(row => row.Time)]);
    }

    /// <summary>The hour before comes first, since DuckDB has no index and would read all of its past.</summary>
    private async Task<TimedValue?> LastBeforeAsync(long time) =>
        await LastInAsync(Math.Max(0, time - Micros.Hour), time) ?? await LastInAsync(0, time - Micros.Hour);

    private async Task<TimedValue?> LastInAsync(long from, long to)
    {
        if (from >= to)
        {
            return null;
        }

        IReadOnlyList<TimedValue> latest = await tables.ReadLatestSamplesAsync(Sensor, new TimeRange(from, to), 1, cancel);
        return latest is [var sample] ? sample : null;
    }
}
