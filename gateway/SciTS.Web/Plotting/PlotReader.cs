using SciTS.Archive.History;
using SciTS.Archive.Querying;

namespace SciTS.Web.Plotting;

/// <summary>Asks the archive for all that one plot needs.</summary>
internal sealed class PlotReader(IArchive archive, PlotSubject subject, TimeProvider clock, CancellationToken cancel)
{
    public const int MostBuckets = 1_000;
    public const int MostEvents = 10_000;

    private const int EventsListed = 50;

    private readonly long[] sensor = [subject.Sensor.Id];
    private readonly long[] withItsSource = [.. subject.GapHolders.Prepend(subject.Sensor.Id).Distinct()];

    public async Task<Plot> ReadAsync(TimeRange asked)
    {
        (TimeRange range, List<SensorEvent> events) = await ReadEventsAsync(asked);
        long interval = Buckets.IntervalFor(range, MostBuckets);
        Answer<TrendRow> trend = await archive.TrendAsync(new TrendRequest(sensor, range, interval), cancel);
        List<TrendRow> buckets = await trend.ToListAsync(cancel);
        Answer<Reading> raw = await ReadRawAsync(range, buckets);
        List<Reading> readings = await raw.ToListAsync(cancel);

        bool showsSamples = buckets.Sum(bucket => bucket.Count) <= MostBuckets && raw.CoarseBefore is null;
        List<MeasuredStep> steps = [.. showsSamples ? StepsOf(readings, range) : StepsOf(buckets, interval)];
        Reading? standing = readings is [var first, ..] && first.Time < range.From ? first : null;
        long present = Math.Clamp(clock.Now(), range.From, range.To);
        long end = await FindEndAsync(range, steps);

        List<SensorEvent> earlier = await ReadEarlierEventsAsync(range.From);
        List<SensorEvent> all = [.. earlier, .. events];
        List<PlotPeriod> holes = [.. Gaps(all), .. WithoutNumber(all, steps, Math.Max(end, present))];
        if (subject.SourceIsDown && end < present)
        {
            holes.Add(new PlotPeriod(end, present, EventKinds.Gap, "the source is down"));
        }

        (List<AlarmPeriod> alarms, _) = await AlarmHistory.ReadAsync(archive, sensor, range, cancel);
        IEnumerable<PlotPeriod> periods = holes.Concat(
            alarms.Select(alarm => new PlotPeriod(alarm.Since, alarm.Until ?? present, EventKinds.Alarm, alarm.Text)));
        return new Plot(
            subject.Sensor,
            subject.Limits,
            range,
            IsShortened: range != asked,
            showsSamples ? 1 : interval,
            LineBuilder.Build(new TimeRange(range.From, end), standing?.Number, steps, holes),
            [.. periods
                .Select(period => period with { From = Math.Max(period.From, range.From), To = Math.Min(period.To, range.To) })
                .Where(period => period.From < period.To)],
            [.. events.TakeLast(EventsListed).Reverse()]);
    }

    private static IEnumerable<MeasuredStep> StepsOf(List<Reading> readings, TimeRange range)
    {
        foreach (Reading reading in readings)
        {
            if (reading is { Number: double value, Time: long time } && time >= range.From)
            {
                yield return new MeasuredStep(new PlotSegment(time, time + 1, value, value, value, Count: 1), value);
            }
        }
    }

    private static IEnumerable<MeasuredStep> StepsOf(List<TrendRow> buckets, long interval)
    {
        for (int i = 0; i < buckets.Count; i++)
        {
            if (buckets[i] is { Count: > 0, Min: double min, Max: double max } row)
            {
                var segment = new PlotSegment(row.Time, row.Time + interval, min, row.Mean ?? min, max, row.Count);
                bool endsWithNumber = i + 1 == buckets.Count || buckets[i + 1].Mean is not null;
                yield return new MeasuredStep(segment, row.Last ?? segment.Mean, endsWithNumber);
            }
        }
    }

    /// <summary>A sample at the very start of a gap is the last one before it.</summary>
    private static IEnumerable<PlotPeriod> Gaps(List<SensorEvent> events) => events.Select(row => row.AsGap()).OfType<Gap>()
        .Select(gap => new PlotPeriod(gap.From + 1, Math.Max(gap.Until, gap.From + 2), EventKinds.Gap, gap.Reason));

    /// <summary>From each reading that is no good number until the next reading of any kind.</summary>
    private static IEnumerable<PlotPeriod> WithoutNumber(List<SensorEvent> events, List<MeasuredStep> steps, long end)
    {
        List<SensorEvent> readings = events.FindAll(
            row => row.Kind is not (EventKinds.Gap or EventKinds.Conflict) && !EventKinds.IsAboutAlarm(row.Kind));
        int next = 0;
        foreach ((SensorEvent row, long following) in readings.Zip(readings.Skip(1).Select(row => row.Time).Append(end)))
        {
            while (next < steps.Count && steps[next].Segment.From <= row.Time)
            {
                next++;
            }

            long nextSample = next < steps.Count ? steps[next].Segment.From : end;
            bool recovers = next > 0 && steps[next - 1] is { EndsWithNumber: true } own && row.Time + 1 < own.Segment.To;
            long until = Math.Min(following, recovers ? steps[next - 1].Segment.To : nextSample);
            if (row.Time + 1 < until)
            {
                yield return new PlotPeriod(row.Time + 1, until, row.Kind, row.Text);
            }
        }
    }

    /// <summary>The standing value, and the samples too if they are few.</summary>
    private Task<Answer<Reading>> ReadRawAsync(TimeRange range, List<TrendRow> buckets)
    {
        TimeRange part = buckets.Sum(bucket => bucket.Count) <= MostBuckets ? range : range with { To = range.From + 1 };
        return archive.RawAsync(new RawRequest(sensor, part) { IncludeStanding = true }, cancel);
    }

    private async Task<Reading> ReadAtAsync(long time)
    {
        Answer<Reading> answer = await archive.AtAsync(new AtRequest(sensor, time), cancel);
        return (await answer.ToListAsync(cancel))[0];
    }

    /// <summary>Where knowledge ends. For a sensor that it reads, this gateway knows that better than the database.</summary>
    private async Task<long> FindEndAsync(TimeRange range, List<MeasuredStep> steps)
    {
        if (subject.StoredUntil is long stored)
        {
            long lastStep = steps is [.., var step] ? step.Segment.From + 1 : 0;
            return Math.Clamp(Math.Max(stored, lastStep), range.From, range.To);
        }

        Reading last = await ReadAtAsync(range.To - 1);
        return last.Unknown == UnknownReason.NotHeard ? Math.Max(last.Time!.Value + 1, range.From) : range.To;
    }

    /// <summary>The gaps that a range begins in, and the reading that it begins under if that is no number.</summary>
    private async Task<List<SensorEvent>> ReadEarlierEventsAsync(long start)
    {
        List<SensorEvent> events = await GapHistory.StandingAtAsync(archive, withItsSource, start, cancel);
        if (await ReadAtAsync(start) is { Number: null, Time: long since } && since < start)
        {
            var atThatTime = new EventsRequest(sensor, new TimeRange(since, since + 1));
            Answer<SensorEvent> cause = await archive.EventsAsync(atThatTime, cancel);
            events.AddRange((await cause.ToListAsync(cancel)).Where(row => row.Kind != EventKinds.Gap));
        }

        return events;
    }

    /// <returns>The part of the range whose events fit the limit, and its events in time order.</returns>
    private async Task<(TimeRange, List<SensorEvent>)> ReadEventsAsync(TimeRange range)
    {
        Answer<SensorEvent> answer = await archive.EventsAsync(new EventsRequest(withItsSource, range), cancel);
        Queue<SensorEvent> latest = [];
        await foreach (SensorEvent row in answer.Rows.WithCancellation(cancel))
        {
            if (row.Sensor == subject.Sensor.Id || row.Kind == EventKinds.Gap)
            {
                latest.Enqueue(row);
            }

            if (latest.Count > MostEvents)
            {
                range = range with { From = Math.Min(latest.Dequeue().Time + 1, range.To - 1) };
            }
        }

        return (range, [.. latest.Where(row => row.Time >= range.From)]);
    }
}
