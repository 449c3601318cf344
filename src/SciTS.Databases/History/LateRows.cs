using System.Runtime.InteropServices;

namespace SciTS.Databases.History;

/// <summary>The quarters of an hour that a delivery changes before some time.</summary>
internal sealed class LateRows
{
    /// <summary>For each sensor, from the first such quarter to the last.</summary>
    public Dictionary<long, TimeRange> Readings { get; } = [];

    public List<Change> Gaps { get; } = [];

    public static LateRows Of(SampleBatch samples, long before)
    {
        var late = new LateRows();
        ReadOnlySpan<long> times = samples.Times;
        for (int i = 0; i < times.Length; i++)
        {
            if (times[i] < before)
            {
                late.Add(samples.Sensors[i], times[i]);
            }
        }

        return late;
    }

    public static LateRows Of(IReadOnlyList<SensorEvent> events, long before)
    {
        var late = new LateRows();
        foreach (SensorEvent row in events.Where(row => row.Time < before))
        {
            if (row.AsGap() is Gap gap)
            {
                var range = new TimeRange(gap.From, Math.Max(gap.Until, gap.From + 1));
                late.Gaps.Add(Change.Of(range, [gap.Sensor]) with { IsGap = true });
            }
            else if (row.Kind != EventKinds.Conflict && !EventKinds.IsAboutAlarm(row.Kind))
            {
                late.Add(row.Sensor, row.Time);
            }
        }

        return late;
    }

    private void Add(long sensor, long time)
    {
        ref TimeRange range = ref CollectionsMarshal.GetValueRefOrAddDefault(Readings, sensor, out bool isKnown);
        if (time < range.From || time >= range.To)
        {
            TimeRange quarter = Change.WholeQuarters(new TimeRange(time, time + 1));
            range = isKnown ? new TimeRange(Math.Min(range.From, quarter.From), Math.Max(range.To, quarter.To)) : quarter;
        }
    }
}
