using System.Globalization;

namespace SciTS.Core;

/// <summary>Every time in SciTS is a count of UTC microseconds since the Unix epoch, and so is every span.</summary>
public static class Micros
{
    public const long Millisecond = 1_000;
    public const long Second = 1_000 * Millisecond;
    public const long Minute = 60 * Second;
    public const long Hour = 60 * Minute;
    public const long Day = 24 * Hour;

    /// <summary>All five databases store times from 1970 up to this one, the start of 2200.</summary>
    public const long MaxTime = 7_258_118_400 * Second;

    public static long Now => FromUtc(DateTime.UtcNow);

    public static long FromUtc(DateTime time) => (time.Ticks - DateTime.UnixEpoch.Ticks) / TimeSpan.TicksPerMicrosecond;

    public static DateTime ToUtc(long time) => DateTime.UnixEpoch + ToTimeSpan(time);

    public static TimeSpan ToTimeSpan(long span) => TimeSpan.FromTicks(span * TimeSpan.TicksPerMicrosecond);

    /// <summary>ISO 8601 in UTC, with as many decimals as the time needs.</summary>
    public static string ToIso(long time) =>
        ToUtc(time).ToString("yyyy-MM-dd'T'HH:mm:ss.FFFFFF'Z'", CultureInfo.InvariantCulture);

    /// <summary>The start of the epoch-aligned bucket that holds <paramref name="time"/>.</summary>
    public static long Bucket(long time, long interval) => time - (time % interval);
}
