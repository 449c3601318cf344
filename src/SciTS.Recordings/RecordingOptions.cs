using System.Diagnostics.CodeAnalysis;
using System.Text;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Recordings;

public enum DateOrder
{
    Dmy,
    Mdy,
    Ymd,
}

public enum DecimalMark
{
    Point,
    Comma,
}

/// <summary>What a time that is a plain number counts: a unit since 1970, or a spreadsheet's days since 1900.</summary>
public enum TimeUnit
{
    S,
    Ms,
    Us,
    Ns,
    Excel,
}

/// <summary>Which pass through the hour that repeats when the clocks go back.</summary>
public enum RepeatedHour
{
    First,
    Second,
}

[SuppressMessage("Naming", "CA1720", Justification = "Users type these names, and know them from their own tools.")]
public enum Layout
{
    Long,
    Wide,
}

/// <summary>Settles what a recording leaves open. Whatever is null is worked out from the file.</summary>
public sealed record RecordingOptions
{
    /// <summary>The zone of times that name none, as <see cref="Zone"/> reads it. Null is UTC.</summary>
    public string? TimeZone { get; init; }

    public DateOrder? DateOrder { get; init; }

    public DecimalMark? DecimalMark { get; init; }

    public TimeUnit? TimeUnit { get; init; }

    public RepeatedHour? RepeatedHour { get; init; }

    public Layout? Layout { get; init; }

    /// <summary>For a file that is neither Unicode nor Windows-1252, as <see cref="Parse.Encoding"/> reads it.</summary>
    public Encoding? Encoding { get; init; }

    private bool AreAttributes { get; init; }

    /// <summary>The options as attributes of these names. Messages then advise attributes instead of flags.</summary>
    public static RecordingOptions From(ConfigElement element) => new()
    {
        TimeZone = element.Optional<string?>(nameof(TimeZone), Zone, null),
        DateOrder = element.Optional(nameof(DateOrder), Parse.Choice<DateOrder>),
        DecimalMark = element.Optional(nameof(DecimalMark), Parse.Choice<DecimalMark>),
        TimeUnit = element.Optional(nameof(TimeUnit), Parse.Choice<TimeUnit>),
        RepeatedHour = element.Optional(nameof(RepeatedHour), Parse.Choice<RepeatedHour>),
        Layout = element.Optional(nameof(Layout), Parse.Choice<Layout>),
        Encoding = element.Optional<Encoding?>(nameof(Encoding), Parse.Encoding, null),
        AreAttributes = true,
    };

    /// <summary>A <see cref="Parser{T}"/> of zones: Europe/Berlin, a Windows name, or an offset such as +01:00.</summary>
    public static string Zone(string text) => Zones.Find(text).Id;

    /// <summary>How the user would name an encoding.</summary>
    internal string EncodingAdvice => AreAttributes ? "Encoding=\"NAME\"" : "--encoding NAME";

    /// <summary>How the user would choose one of these, as in "--date-order dmy or --date-order mdy".</summary>
    internal string Advice<T>(params T[] choices)
        where T : struct, Enum
    {
        string name = typeof(T).Name;
        string flag = "-" + string.Concat(name.Select(letter => char.IsUpper(letter) ? $"-{letter}" : $"{letter}"));
        return string.Join(" or ", choices
            .Select(choice => choice.ToString().ToLowerInvariant())
            .Select(word => AreAttributes ? $"{name}=\"{word}\"" : $"{flag.ToLowerInvariant()} {word}"));
    }
}
