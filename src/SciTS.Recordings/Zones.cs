using System.Text.RegularExpressions;
using NodaTime;
using NodaTime.Text;
using NodaTime.TimeZones;
using SciTS.Configuration.Text;

namespace SciTS.Recordings;

/// <summary>Time zones by Noda Time's own copy of the rules, as a container may have none, and Windows other names.</summary>
public static partial class Zones
{
    private static readonly OffsetPattern HoursAndMinutes = OffsetPattern.CreateWithInvariantCulture("+H:mm");

    /// <exception cref="FormatException">There is no such zone.</exception>
    public static DateTimeZone Find(string name)
    {
        if (FixedOffset().Match(name) is { Success: true } offset)
        {
            string written = $"{offset.Groups["hours"].Value}:{offset.Groups["minutes"].Value.PadLeft(2, '0')}";
            return DateTimeZone.ForOffset(HoursAndMinutes.Parse(written).Value);
        }

        IDateTimeZoneProvider zones = DateTimeZoneProviders.Tzdb;
        string? id = zones.Ids.FirstOrDefault(IsName)
            ?? TzdbDateTimeZoneSource.Default.WindowsToTzdbIds.FirstOrDefault(windows => IsName(windows.Key)).Value;
        if (id is not null)
        {
            return zones[id];
        }

        throw new FormatException(Spelling.Suggest(name, zones.Ids) is [.., '?'] question
            ? $"There is no such time zone. {question}"
            : "Write a time zone such as Europe/Berlin, or an offset such as +01:00.");

        bool IsName(string known) => known.Equals(name, StringComparison.OrdinalIgnoreCase);
    }

    [GeneratedRegex("^(UTC|GMT)?(?<hours>[+-](0?[0-9]|1[0-4]))(:?(?<minutes>[0-5][0-9]))?$", RegexOptions.IgnoreCase)]
    private static partial Regex FixedOffset();
}
