using System.Globalization;

namespace SciTS.Databases.Monitoring;

/// <summary>A calendar month in UTC, which is a partition in ClickHouse and in PostgreSQL.</summary>
internal readonly record struct Month(long Start, long End)
{
    /// <summary>As in 202201, so that names sort like times.</summary>
    public string Name => Micros.ToUtc(Start).ToString("yyyyMM", CultureInfo.InvariantCulture);

    public static Month Of(long time)
    {
        DateTime day = Micros.ToUtc(time).Date;
        DateTime first = day.AddDays(1 - day.Day);
        return new Month(Micros.FromUtc(first), Micros.FromUtc(first.AddMonths(1)));
    }

    /// <summary>The first month that does not begin before this time.</summary>
    public static Month FirstFrom(long time) => Of(time).Start == time ? Of(time) : Of(Of(time).End);

    public bool Holds(long time) => time >= Start && time < End;
}
