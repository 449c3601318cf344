using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace SciTS.Configuration.Text;

/// <summary>Reads one value. A <see cref="FormatException"/> says what is wrong and what to write instead.</summary>
public delegate T Parser<out T>(string text);

/// <summary>The forms of values, which are the same in files and on the command line.</summary>
public static partial class Parse
{
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    private static readonly string[] TimeFormats =
    [
        "yyyy-M-d'T'H:mm:ss.FFFFFFFK", "yyyy-M-d H:mm:ss.FFFFFFFK", "yyyy-M-d'T'H:mmK", "yyyy-M-d H:mmK", "yyyy-M-d",
    ];

    public static string Text(string text) => text.Length > 0 ? text : throw new FormatException("It is empty. Give a value.");

    public static bool Flag(string text) => text.ToUpperInvariant() switch
    {
        "TRUE" or "YES" or "1" => true,
        "FALSE" or "NO" or "0" => false,
        _ => throw new FormatException("Write true or false."),
    };

    public static Parser<long> Whole(long min, long max) => text =>
    {
        // "1.000" is a thousand in half of Europe, so a point is taken only with an exponent.
        bool plain = !text.Contains('.') || text.Contains('e', StringComparison.OrdinalIgnoreCase);
        bool isNumber = decimal.TryParse(text, NumberStyles.Float, Invariant, out decimal value);
        if (plain && isNumber && decimal.IsInteger(value) && value >= min && value <= max)
        {
            return (long)value;
        }

        throw new FormatException(string.Create(Invariant, $"Write a whole number from {min} to {max}, without separators."));
    };

    public static Parser<int> Count(int min, int max) => text => (int)Whole(min, max)(text);

    public static double Number(string text) =>
        double.TryParse(text, NumberStyles.Float, Invariant, out double value) && double.IsFinite(value)
            ? value
            : throw new FormatException("Write a number such as 20000 or 0.5, with a decimal point and no separators.");

    public static Parser<double> NumberIn(double min, double max) => text =>
        Number(text) is var value && value >= min && value <= max
            ? value
            : throw new FormatException(
                string.Create(Invariant, $"Write a number from {min:0.#########} to {max:0.#########}."));

    /// <summary>A number of <paramref name="unit"/>s, as in DaySpan="0.5", in microseconds.</summary>
    public static Parser<long> SpanIn(long unit, long min, long max) => text =>
        (long)Math.Round(NumberIn((double)min / unit, (double)max / unit)(text) * unit);

    /// <summary>A span with its unit, as in "100ms", in microseconds.</summary>
    public static Parser<long> Span(long min, long max) => text =>
    {
        Match match = NumberWithUnit().Match(text);
        if (!match.Success || Spans.UnitNamed(match.Groups["unit"].Value) is not long unit)
        {
            throw new FormatException("Write a number with a unit (us, ms, s, m, h or d), such as 500ms or 1.5h.");
        }

        double span = Math.Round(Number(match.Groups["number"].Value) * unit);
        return span >= min && span <= max
            ? (long)span
            : throw new FormatException($"Write a span from {Spans.Format(min)} to {Spans.Format(max)}.");
    };

    /// <summary>A span of up to a century, which may also be written in years of 365.25 days, as in "20y".</summary>
    public static Parser<long> LongSpan(long min) => text =>
    {
        const long Year = 36_525 * Micros.Day / 100;
        Match match = NumberWithUnit().Match(text);
        return match.Groups["unit"].Value.ToLowerInvariant() is "y" or "year" or "years"
            ? SpanIn(Year, Year / 100, 100 * Year)(match.Groups["number"].Value)
            : Span(min, 100 * Year)(text);
    };

    /// <summary>An ISO 8601 time in microseconds. One without a zone is UTC.</summary>
    public static long Time(string text)
    {
        const DateTimeStyles Utc =
            DateTimeStyles.AssumeUniversal | DateTimeStyles.AdjustToUniversal | DateTimeStyles.AllowWhiteSpaces;
        if (!DateTime.TryParseExact(text.ToUpperInvariant(), TimeFormats, Invariant, Utc, out DateTime time))
        {
            throw new FormatException("Write a time with the year first, such as 2022-01-31T12:00:00Z.");
        }

        return Micros.FromUtc(time) is >= 0 and <= Micros.MaxTime and long micros
            ? micros
            : throw new FormatException("Write a time from 1970 to 2199.");
    }

    /// <summary>A member's name in any letter case and with any punctuation, so "time,sensor" is TimeSensor.</summary>
    public static T Choice<T>(string text)
        where T : struct, Enum
    {
        string typed = string.Concat(text.Where(char.IsLetterOrDigit));
        string? name = Enum.GetNames<T>().FirstOrDefault(name => name.Equals(typed, StringComparison.OrdinalIgnoreCase));
        return name is null ? throw new FormatException(Spelling.Suggest(text, Enum.GetNames<T>())) : Enum.Parse<T>(name);
    }

    public static Encoding Encoding(string text) => TextDecoder.FindEncoding(text)
        ?? throw new FormatException("Write the name of an encoding, such as windows-1250, iso-8859-15, shift_jis or utf-8.");

    public static Uri HttpUrl(string text) =>
        Uri.TryCreate(text, UriKind.Absolute, out Uri? url) && url.Scheme is "http" or "https"
            ? url
            : throw new FormatException("Write an address such as http://127.0.0.1:61208.");

    public static Parser<T[]> ListOf<T>(Parser<T> item) => text =>
    {
        string[] items = text.Split([',', ';'], StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
        return items.Length > 0
            ? [.. items.Select(each => item(each))]
            : throw new FormatException("It is empty. Give one value, or several with commas between them.");
    };

    [GeneratedRegex(@"^(?<number>[0-9]*\.?[0-9]+)\s*(?<unit>\p{L}+)$")]
    private static partial Regex NumberWithUnit();
}
