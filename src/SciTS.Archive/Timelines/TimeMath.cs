namespace SciTS.Archive.Timelines;

internal static class TimeMath
{
    /// <summary>Just after the last time that can be stored.</summary>
    public const long End = Micros.MaxTime + 1;

    public static TimeRange All => new(0, End);

    /// <summary>Also right before 1970, where a zone's clock may be.</summary>
    public static long Floor(long time, long unit) => time - (((time % unit) + unit) % unit);

    public static long Ceiling(long time, long unit) => Floor(time + unit - 1, unit);

    /// <summary>The first of the sorted times that is later than this one, or the end of time.</summary>
    public static long NextIn(long[] sorted, long time)
    {
        int index = Array.BinarySearch(sorted, time + 1);
        index = index < 0 ? ~index : index;
        return index < sorted.Length ? sorted[index] : End;
    }

    public static bool Holds(this TimeRange range, long time) => time >= range.From && time < range.To;

    public static bool IsEmpty(this TimeRange range) => range.From >= range.To;

    public static TimeRange Within(this TimeRange range, TimeRange bounds) =>
        new(Math.Max(range.From, bounds.From), Math.Min(range.To, bounds.To));
}
