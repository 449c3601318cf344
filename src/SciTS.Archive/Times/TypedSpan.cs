using System.Text.RegularExpressions;
using SciTS.Configuration.Text;

namespace SciTS.Archive.Times;

/// <summary>The spans of a question. They add weeks to the units of a config, and know the calendar's own.</summary>
internal static partial class TypedSpan
{
    private const int MostMonths = 12 * 1_000;

    /// <summary>A span of a fixed length.</summary>
    public static long Read(string text)
    {
        Match match = NumberWithUnit().Match(text);
        string number = match.Groups["number"].Value;
        string unit = match.Groups["unit"].Value;
        if (MonthsIn(number, unit) is not null)
        {
            throw new FormatException("Months and years differ in length. Write a number of days, such as 30d.");
        }

        return unit.ToUpperInvariant() switch
        {
            "M" when unit == "M" => throw new FormatException("M could mean minutes or months. Write m or mo."),
            "W" or "WEEK" or "WEEKS" => 7 * Parse.Span(0, Micros.MaxTime)($"{number}d"),
            _ => Parse.Span(0, Micros.MaxTime)(text),
        };
    }

    /// <summary>Null unless the unit is months or years.</summary>
    public static int? MonthsIn(string number, string unit)
    {
        double? months = unit.ToUpperInvariant() switch
        {
            "MO" or "MONTH" or "MONTHS" => Parse.Number(number),
            "Y" or "YEAR" or "YEARS" => 12 * Parse.Number(number),
            _ => null,
        };
        return months switch
        {
            null => null,
            double whole when double.IsInteger(whole) => (int)Math.Min(whole, MostMonths),
            _ => throw new FormatException("Write a whole number of months, or use days, such as 45d."),
        };
    }

    [GeneratedRegex(@"^(?<number>[0-9]*\.?[0-9]+)\s*(?<unit>\p{L}+)$")]
    private static partial Regex NumberWithUnit();
}
