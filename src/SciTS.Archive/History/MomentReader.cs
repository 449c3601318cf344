using SciTS.Archive.Timelines;

namespace SciTS.Archive.History;

/// <summary>Tells what sensors are at one moment.</summary>
internal sealed class MomentReader(Snapshot snapshot, long time, long now)
{
    private readonly LastHeard lastHeard = new(snapshot, until: time, now);

    /// <summary>Gives the value that goes on after a gap, instead of the gap.</summary>
    public bool SeesThroughGaps { get; init; }

    public bool IsCoarse { get; private set; }

    public static Reading ReadingOf(long sensor, Step step) => step.State switch
    {
        SensorState.Number => new Reading(sensor, step.Time, step.Number, Text: null, Unknown: null),
        SensorState.Text => new Reading(sensor, step.Time, Number: null, step.Text, Unknown: null),
        SensorState.Bad => Unknown(sensor, step.Time, UnknownReason.Bad),
        SensorState.Uncertain => Unknown(sensor, step.Time, UnknownReason.Uncertain),
        SensorState.NotFinite => Unknown(sensor, step.Time, UnknownReason.NotFinite),
        _ => Unknown(sensor, step.Time - 1, UnknownReason.NotHeard),
    };

    public async Task<Dictionary<long, Reading>> ReadAsync(IReadOnlyList<long> sensors, CancellationToken cancel)
    {
        if (time < snapshot.Progress.SummariesFrom)
        {
            IsCoarse = true;
            return sensors.ToDictionary(sensor => sensor, sensor => Unknown(sensor, since: null, UnknownReason.Expired));
        }

        Dictionary<long, Reading> readings = [];
        foreach (long[] group in Catalog.InGroups(sensors))
        {
            Interruptions interruptions = await Interruptions.ReadAsync(
                snapshot, group, new TimeRange(time, time + 1), snapshot.Unsummarised(group), cancel);
            Standing standing = await Standing.ReadAsync(snapshot, group, time + 1, interruptions, cancel);
            long[] withValue = Array.FindAll(group, sensor => standing.Of(sensor) is { IsValue: true });
            Dictionary<long, long> heard = await lastHeard.OfAsync(withValue, interruptions, cancel);
            IsCoarse |= standing.IsCoarse;
            foreach (long sensor in group)
            {
                readings[sensor] = standing.Of(sensor) switch
                {
                    null => Unknown(sensor, since: null, UnknownReason.NoValueYet),
                    { IsValue: true } when !SeesThroughGaps && GapOf(sensor) is TimeRange gap =>
                        Unknown(sensor, gap.From, UnknownReason.Gap),
                    { IsValue: true } when heard[sensor] < time => Unknown(sensor, heard[sensor], UnknownReason.NotHeard),
                    Step step => ReadingOf(sensor, step),
                };
            }

            TimeRange? GapOf(long sensor) => Interruptions.GapAt(interruptions.GapsOf(sensor), time);
        }

        return readings;
    }

    private static Reading Unknown(long sensor, long? since, UnknownReason reason) =>
        new(sensor, since, Number: null, Text: null, reason);
}
