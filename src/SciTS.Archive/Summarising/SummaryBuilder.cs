using SciTS.Archive.Timelines;

namespace SciTS.Archive.Summarising;

/// <summary>
/// Makes the summaries of some sensors in some quarters of an hour anew, and the longer ones above them. It works from the raw
/// rows and adds to nothing, so doing it twice, or half, does no harm.
/// </summary>
internal static class SummaryBuilder
{
    /// <param name="until">A longer summary is made once its period has ended by this time.</param>
    public static async Task BuildAsync(Snapshot snapshot, long[] sensors, TimeRange range, long until, CancellationToken cancel)
    {
        SummaryRange[] levels = [.. Summary.Levels
            .Select(length => new SummaryRange(length, Whole(range, length, until)))
            .TakeWhile(level => !level.Range.IsEmpty())];
        TimeRange reach = range with { From = levels[^1].Range.From, To = levels.Max(level => level.Range.To) };
        var unsummarised = new Periods([range]);
        Interruptions interruptions = await Interruptions.ReadAsync(snapshot, sensors, reach, unsummarised, cancel);
        ILookup<long, Summary> parts = await PartReader.ReadAsync(
            snapshot, sensors, ReadPlan.Raw(range), interruptions, time => TimeMath.Ceiling(time + 1, Summary.Quarter), cancel);
        List<Summary> all = await snapshot.ReadSummariesAsync(sensors, WithSiblings(levels), cancel);
        ILookup<long, Summary> stored = all.OrderBy(summary => summary.Time).ToLookup(summary => summary.Sensor);

        Summary[] changed = [.. sensors.SelectMany(
            sensor => ChangesOf(sensor, parts[sensor], stored[sensor], levels, interruptions.GapsOf(sensor)))];
        await snapshot.Tables.SaveAsync(ChangedGaps(interruptions, [.. sensors], range), cancel);
        await snapshot.Tables.SaveAsync(changed, cancel);
    }

    private static TimeRange Whole(TimeRange range, long length, long until) =>
        new(TimeMath.Floor(range.From, length), Math.Min(TimeMath.Ceiling(range.To, length), TimeMath.Floor(until, length)));

    /// <summary>Each level's range, widened to all that the level above is made of.</summary>
    private static SummaryRange[] WithSiblings(SummaryRange[] levels) =>
    [
        .. levels.Zip(levels.Skip(1).Append(levels[^1]), (level, above) =>
            level with { Range = new TimeRange(above.Range.From, Math.Max(level.Range.To, above.Range.To)) }),
    ];

    private static IEnumerable<Summary> ChangesOf(
        long sensor, IEnumerable<Summary> parts, IEnumerable<Summary> stored, SummaryRange[] levels, Periods gaps)
    {
        foreach ((long length, TimeRange range) in levels)
        {
            Summary[] fresh = [.. parts.Where(part => range.Holds(part.FirstTime))
                .GroupBy(part => TimeMath.Floor(part.FirstTime, length))
                .Select(period => Tally.Merge(period, gaps, sensor, period.Key, length))];
            ILookup<bool, Summary> old = stored.Where(row => row.Length == length).ToLookup(row => range.Holds(row.Time));
            IEnumerable<Summary> emptied = old[true].ExceptBy(fresh.Select(row => row.Time), row => row.Time)
                .Select(row => new Summary(sensor, row.Time, length));
            foreach (Summary row in fresh.Except(old[true]).Concat(emptied))
            {
                yield return row;
            }

            parts = [.. old[false].Concat(fresh).OrderBy(row => row.Time)];
        }
    }

    /// <summary>A gap whose event was deleted is left without a length.</summary>
    private static SensorSpan[] ChangedGaps(Interruptions interruptions, HashSet<long> sensors, TimeRange range)
    {
        SensorSpan[] current = [.. interruptions.Current.Where(IsOurs)];
        IEnumerable<SensorSpan> deleted = interruptions.Stored.Where(IsOurs)
            .ExceptBy(current.Select(gap => (gap.Sensor, gap.From)), gap => (gap.Sensor, gap.From))
            .Select(gap => gap with { Until = gap.From });
        return [.. current.Concat(deleted).Except(interruptions.Stored)];

        bool IsOurs(SensorSpan span) => span.Kind == SpanKind.Gap && sensors.Contains(span.Sensor) && range.Holds(span.From);
    }
}
