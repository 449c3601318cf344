using NodaTime;
using NodaTime.TimeZones;
using SciTS.Archive.Timelines;

namespace SciTS.Archive.History;

/// <summary>Where the buckets of a trend begin.</summary>
/// <param name="zone">Null is UTC.</param>
public sealed class Buckets(long interval, DateTimeZone? zone)
{
    private static readonly LocalDate Epoch = new(1970, 1, 1);

    /// <summary>From a quarter of an hour on, each is made of whole summaries.</summary>
    private static readonly long[] RoundIntervals =
    [
        .. new long[] { 1, 10, 100, 1_000, 10_000, 100_000, 1_000_000 }.SelectMany(unit => new[] { unit, 2 * unit, 5 * unit }),
        .. new[] { 10, 20, 30 }.Select(seconds => seconds * Micros.Second),
        .. new[] { 1, 2, 5, 15, 30 }.Select(minutes => minutes * Micros.Minute),
        .. new[] { 1, 2, 3, 6, 9, 12 }.Select(hours => hours * Micros.Hour),
    ];

    private long Days => interval % Micros.Day == 0 ? interval / Micros.Day : 0;

    /// <summary>The shortest round interval that cuts the range into at most so many buckets and is cheap to read.</summary>
    /// <remarks>A bucket at each end may be cut short, so there can be one more.</remarks>
    public static long IntervalFor(TimeRange range, int points)
    {
        long least = Math.Max(1, (range.To - range.From + points - 1) / points);
        return RoundIntervals.FirstOrDefault(round => round >= least, TimeMath.Ceiling(least, Micros.Day));
    }

    /// <summary>The start of the bucket that holds this time.</summary>
    public long StartOf(long time)
    {
        if (zone is null || interval > Micros.MaxTime)
        {
            return TimeMath.Floor(time, interval);
        }

        if (Days > 0)
        {
            return MidnightOf(TimeMath.Floor(DayOf(time), Days));
        }

        while (true)
        {
            (long offset, TimeRange period) = OffsetAt(time);
            long start = TimeMath.Floor(time + offset, interval) - offset;
            if (start >= period.From)
            {
                return start;
            }

            time = period.From - 1;
        }
    }

    /// <summary>The end of the bucket that holds this time.</summary>
    public long EndOf(long time)
    {
        if (zone is null || interval > Micros.MaxTime)
        {
            return TimeMath.Floor(time, interval) + interval;
        }

        if (Days > 0)
        {
            return MidnightOf(TimeMath.Floor(DayOf(time), Days) + Days);
        }

        time++;
        while (true)
        {
            (long offset, TimeRange period) = OffsetAt(time);
            long end = TimeMath.Ceiling(time + offset, interval) - offset;
            if (end < period.To)
            {
                return end;
            }

            time = period.To;
        }
    }

    private static Instant InstantOf(long time) => Instant.FromUnixTimeTicks(time * TimeSpan.TicksPerMicrosecond);

    private static long TimeOf(Instant instant) => instant.ToUnixTimeTicks() / TimeSpan.TicksPerMicrosecond;

    private long DayOf(long time) => Period.DaysBetween(Epoch, InstantOf(time).InZone(zone!).Date);

    /// <summary>Leniently, because some zones have skipped a midnight, or a whole day.</summary>
    private long MidnightOf(long day) => TimeOf(Epoch.PlusDays((int)day).AtMidnight().InZoneLeniently(zone!).ToInstant());

    private (long Offset, TimeRange Period) OffsetAt(long time)
    {
        ZoneInterval period = zone!.GetZoneInterval(InstantOf(time));
        return (
            period.WallOffset.Seconds * Micros.Second,
            new TimeRange(
                period.HasStart ? TimeOf(period.Start) : long.MinValue, period.HasEnd ? TimeOf(period.End) : long.MaxValue));
    }
}
