using System.Globalization;
using System.Text.RegularExpressions;
using NodaTime;
using NodaTime.TimeZones;
using SciTS.Recordings;

namespace SciTS.Archive.Times;

/// <summary>Reads times as people type them. A <see cref="FormatException"/> names the mistake.</summary>
/// <param name="zone">That of times that name none, and of words such as today.</param>
public sealed partial class TypedTime(long now, DateTimeZone zone)
{
    public const string Examples = "2022-01-31T12:00:00Z, 16:29, yesterday, now or -2w";

    private const RegexOptions Loosely = RegexOptions.IgnoreCase | RegexOptions.ExplicitCapture;
    private const string OutOfRange = "Write a time from 1970 to 2199.";

    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    public long Read(string text)
    {
        text = text.Trim();
        if (text.Equals("now", StringComparison.OrdinalIgnoreCase))
        {
            return now;
        }

        if (Relative().Match(text) is { Success: true } relative)
        {
            long shifted = Shift(relative.Groups["span"].Value, direction: relative.Groups["sign"].Value == "+" ? 1 : -1);
            return Math.Clamp(shifted, 0, Micros.MaxTime);
        }

        Match written = Written().Match(text);
        if (!written.Groups["date"].Success && !written.Groups["hour"].Success)
        {
            throw new FormatException(Diagnose(text));
        }

        DateTimeZone itsZone = ZoneOf(written);
        LocalDateTime local = DateOf(written, itsZone).AtMidnight().PlusTicks(TimeOfDay(written).Ticks);
        long time = Resolve(local, itsZone, isWholeDay: !written.Groups["hour"].Success).ToMicros();
        return time is >= 0 and <= Micros.MaxTime ? time : throw new FormatException(OutOfRange);
    }

    private static string Diagnose(string text) => text switch
    {
        _ when YearLast().IsMatch(text) => "Write the year first, then the month and the day, such as 2022-01-31.",
        _ when SpanParts().IsMatch(text) => $"Write a time, not a span. For that long ago, write -{text}.",
        [_, _, _, _, '/' or '.', ..] when text[..4].All(char.IsAsciiDigit) => "Write a date with hyphens, such as 2022-01-31.",
        [_, ..] when text.All(char.IsAsciiDigit) => $"Write a time such as {Examples}. A bare number could count anything.",
        _ => $"Write a time such as {Examples}.",
    };

    private static int Number(Match written, string part, int fallback = 0) =>
        written.Groups[part].Success ? int.Parse(written.Groups[part].Value, Invariant) : fallback;

    private static TimeSpan TimeOfDay(Match written)
    {
        int hour = Number(written, "hour");
        int minute = Number(written, "minute");
        int second = Number(written, "second");
        int micros = int.Parse(written.Groups["fraction"].Value.PadRight(6, '0')[..6], Invariant);
        if (minute > 59 || second > 59)
        {
            throw new FormatException($"{(minute > 59 ? "Minutes" : "Seconds")} run from 00 to 59.");
        }

        var time = new TimeSpan(0, hour, minute, second, 0, micros);
        return time <= TimeSpan.FromDays(1) ? time : throw new FormatException("A day runs from 00:00 to 24:00.");
    }

    private static Instant Resolve(LocalDateTime local, DateTimeZone zone, bool isWholeDay)
    {
        if (isWholeDay)
        {
            // In some zones the clocks skip midnight.
            return zone.ResolveLocal(local, Resolvers.LenientResolver).ToInstant();
        }

        ZoneLocalMapping mapping = zone.MapLocal(local);
        return mapping.Count switch
        {
            1 => mapping.Single().ToInstant(),
            0 => throw new FormatException($"The clocks in {zone.Id} skip that time. Write one before or after the change."),
            _ => throw new FormatException(
                $"The clocks in {zone.Id} show that time twice. Add {OffsetOf(mapping.First())} for the first time, "
                + $"or {OffsetOf(mapping.Last())} for the second."),
        };

        static string OffsetOf(ZonedDateTime time) => time.Offset.ToString("m", Invariant);
    }

    [GeneratedRegex(@"^((now\s*)?(?<sign>-)|now\s*(?<sign>\+))\s*(?<span>.*)$|^(?<span>.+?)\s+ago$", Loosely)]
    private static partial Regex Relative();

    [GeneratedRegex(@"^((?<number>[0-9]*\.?[0-9]+)\s*(?<unit>\p{L}+)\s*)+$", Loosely)]
    private static partial Regex SpanParts();

    [GeneratedRegex(
        @"^(?<date>(?<year>[0-9]{4})-(?<month>[0-9]{1,2})(-(?<day>[0-9]{1,2}))?(?![-0-9])|today|yesterday|tomorrow)?"
        + @"((T|\s+|^)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(:(?<second>[0-9]{2})([.,](?<fraction>[0-9]{0,9}))?)?)?"
        + @"\s*(?<zone>(Z|[a-z]{2}|[-+]).*|(?<lostPlus>(?<=\s)[0-9]{2}:[0-9]{2}))?$",
        Loosely)]
    private static partial Regex Written();

    [GeneratedRegex(@"^[0-9]{1,2}[-./][0-9]{1,2}[-./][0-9]{2,4}\b")]
    private static partial Regex YearLast();

    private long Shift(string span, int direction)
    {
        Match parts = SpanParts().Match(span);
        if (!parts.Success)
        {
            throw new FormatException("Write a number with a unit (s, m, h, d, w, mo or y), such as -90m or -2w.");
        }

        long time = now;
        foreach ((Capture number, Capture unit) in parts.Groups["number"].Captures.Zip(parts.Groups["unit"].Captures))
        {
            time = TypedSpan.MonthsIn(number.Value, unit.Value) is int months
                ? AddMonths(time, direction * months)
                : time + (direction * TypedSpan.Read(number.Value + unit.Value));
            time = Math.Clamp(time, 0, Micros.MaxTime);
        }

        return time;
    }

    private long AddMonths(long time, int months) =>
        time.ToInstant().InZone(zone).LocalDateTime.PlusMonths(months).InZoneLeniently(zone).ToInstant().ToMicros();

    private DateTimeZone ZoneOf(Match written)
    {
        string name = written.Groups["zone"].Value;
        return name.ToUpperInvariant() switch
        {
            "" => zone,
            "Z" => DateTimeZone.Utc,
            "AM" or "PM" => throw new FormatException("Write the hour from 0 to 23, without AM or PM."),
            _ when written.Groups["lostPlus"].Success =>
                throw new FormatException($"The offset {name} has no sign. In a URL, write + as %2B."),
            _ => Zones.Find(name),
        };
    }

    private LocalDate DateOf(Match written, DateTimeZone itsZone)
    {
        if (!written.Groups["year"].Success)
        {
            int days = written.Groups["date"].Value.ToUpperInvariant() switch { "YESTERDAY" => -1, "TOMORROW" => 1, _ => 0 };
            return now.ToInstant().InZone(itsZone).Date.PlusDays(days);
        }

        int year = Number(written, "year");
        int month = Number(written, "month");
        int day = Number(written, "day", fallback: 1);
        if (year is < 1969 or > 2200)
        {
            throw new FormatException(OutOfRange);
        }

        if (month is < 1 or > 12)
        {
            throw new FormatException($"There is no month {month}. The order is year, month, day.");
        }

        int last = DateTime.DaysInMonth(year, month);
        return day >= 1 && day <= last
            ? new LocalDate(year, month, day)
            : throw new FormatException($"{Invariant.DateTimeFormat.GetMonthName(month)} {year} has the days 1 to {last}.");
    }
}
