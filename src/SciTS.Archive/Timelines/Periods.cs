namespace SciTS.Archive.Timelines;

/// <summary>A set of moments, as ranges in time order that do not overlap.</summary>
internal sealed class Periods
{
    private readonly List<TimeRange> ranges = [];

    public Periods(IEnumerable<TimeRange> parts)
    {
        foreach (TimeRange part in parts.Where(part => part.From < part.To).OrderBy(part => part.From))
        {
            if (ranges is [.., var last] && part.From < last.To)
            {
                ranges[^1] = last with { To = Math.Max(last.To, part.To) };
            }
            else
            {
                ranges.Add(part);
            }
        }
    }

    public static Periods None { get; } = new([]);

    public IReadOnlyList<TimeRange> Ranges => ranges;

    public TimeRange? Around(long time)
    {
        int index = FirstEndingAfter(time);
        return index < ranges.Count && ranges[index].From <= time ? ranges[index] : null;
    }

    /// <summary>How much of a range lies outside these periods.</summary>
    public long LengthOutside(long from, long to)
    {
        long length = to - from;
        for (int i = FirstEndingAfter(from); i < ranges.Count && ranges[i].From < to; i++)
        {
            length -= Math.Min(to, ranges[i].To) - Math.Max(from, ranges[i].From);
        }

        return length;
    }

    /// <summary>Cuts a range into the parts inside these periods and those outside, in time order.</summary>
    public IEnumerable<(TimeRange Range, bool IsInside)> Cut(TimeRange range)
    {
        long time = range.From;
        for (int i = FirstEndingAfter(time); time < range.To;)
        {
            bool isInside = i < ranges.Count && ranges[i].From <= time;
            long next = isInside ? ranges[i++].To : i < ranges.Count ? ranges[i].From : range.To;
            long end = Math.Min(next, range.To);
            yield return (new TimeRange(time, end), isInside);
            time = end;
        }
    }

    public TimeRange[] Within(TimeRange range) => [.. Cut(range).Where(part => part.IsInside).Select(part => part.Range)];

    /// <summary>Fills the shortest holes between the ranges, until only so many are left.</summary>
    public Periods Joined(int most)
    {
        IEnumerable<TimeRange> filled = ranges.Zip(ranges.Skip(1))
            .OrderByDescending(pair => pair.Second.From - pair.First.To)
            .Skip(most - 1)
            .Select(pair => new TimeRange(pair.First.From, pair.Second.To));
        return new Periods(ranges.Concat(filled));
    }

    private int FirstEndingAfter(long time)
    {
        (int low, int high) = (0, ranges.Count);
        while (low < high)
        {
            int middle = (low + high) / 2;
            (low, high) = ranges[middle].To > time ? (low, middle) : (middle + 1, high);
        }

        return low;
    }
}
