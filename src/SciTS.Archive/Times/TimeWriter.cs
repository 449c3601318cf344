using NodaTime;
using NodaTime.Text;

namespace SciTS.Archive.Times;

public enum TimeFormat
{
    /// <summary>Every time of a column has the same width, without which pandas does not parse it.</summary>
    Fixed,

    /// <summary>Each has as many decimals as it needs.</summary>
    Trimmed,
}

/// <summary>Writes times in ISO 8601, as the clocks of a zone show them.</summary>
public sealed record TimeWriter(DateTimeZone Zone, TimeFormat Format)
{
    private static readonly OffsetDateTimePattern Trimmed = PatternWith(".FFFFFF");
    private static readonly OffsetDateTimePattern Microseconds = PatternWith(".ffffff");
    private static readonly OffsetDateTimePattern ZonedTrimmed = PatternWith(".FFFFFF", "o<m>");
    private static readonly OffsetDateTimePattern ZonedMicroseconds = PatternWith(".ffffff", "o<m>");

    public bool IsUtc => Zone.MinOffset == Offset.Zero && Zone.MaxOffset == Offset.Zero;

    public string Write(long time) => Format == TimeFormat.Trimmed
        ? WriteTrimmed(time)
        : (IsUtc ? Microseconds : ZonedMicroseconds).Format(Local(time));

    /// <summary>For messages, and for columns of whole seconds.</summary>
    public string WriteTrimmed(long time) => (IsUtc ? Trimmed : ZonedTrimmed).Format(Local(time));

    private static OffsetDateTimePattern PatternWith(string fraction, string offset = "'Z'") =>
        OffsetDateTimePattern.CreateWithInvariantCulture($"uuuu'-'MM'-'dd'T'HH':'mm':'ss{fraction}{offset}");

    private OffsetDateTime Local(long time) => time.ToInstant().InZone(Zone).ToOffsetDateTime();
}
