using System.Globalization;

namespace SciTS.Configuration.Text;

/// <summary>The units in which people write spans of time.</summary>
public static class Spans
{
    private static readonly (long Length, string[] Names)[] Units =
    [
        (Micros.Day, ["d", "day", "days"]),
        (Micros.Hour, ["h", "hour", "hours"]),
        (Micros.Minute, ["m", "min", "minute", "minutes"]),
        (Micros.Second, ["s", "sec", "second", "seconds"]),
        (Micros.Millisecond, ["ms"]),
        (1, ["us", "µs"]),
    ];

    /// <summary>The span in the largest unit that divides it, as <see cref="Parse.Span"/> reads it.</summary>
    public static string Format(long span)
    {
        (long length, string[] names) = span == 0 ? Units[3] : Units.First(unit => span % unit.Length == 0);
        return (span / length).ToString(CultureInfo.InvariantCulture) + names[0];
    }

    /// <summary>M is refused: whoever means months by it would get minutes.</summary>
    internal static long? UnitNamed(string name) => Units
        .Where(unit => name != "M" && unit.Names.Contains(name, StringComparer.OrdinalIgnoreCase))
        .Select(unit => (long?)unit.Length)
        .FirstOrDefault();
}
