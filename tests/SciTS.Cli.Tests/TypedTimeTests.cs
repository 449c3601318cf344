using NodaTime;
using SciTS.Archive.Times;
using SciTS.Configuration.Text;

namespace SciTS.Cli.Tests;

[Trait("Suite", "Fast")]
public sealed class TypedTimeTests
{
    /// <summary>In Berlin it is half past one on 31 March, two days after the clocks went forward.</summary>
    private static readonly TypedTime InBerlin =
        new(Parse.Time("2026-03-30T23:30:00Z"), DateTimeZoneProviders.Tzdb["Europe/Berlin"]);

    [Theory]
    [InlineData("now", "2026-03-30T23:30:00Z")]
    [InlineData("now-1h", "2026-03-30T22:30:00Z")]
    [InlineData("NOW + 1h30m", "2026-03-31T01:00:00Z")]
    [InlineData("-1.5h", "2026-03-30T22:00:00Z")]
    [InlineData("-2w", "2026-03-16T23:30:00Z")]
    [InlineData("3 days ago", "2026-03-27T23:30:00Z")]
    [InlineData("-1mo", "2026-02-28T00:30:00Z")]
    [InlineData("-1y", "2025-03-30T23:30:00Z")]
    [InlineData("-100y", "1970-01-01T00:00:00Z")]
    [InlineData("today", "2026-03-30T22:00:00Z")]
    [InlineData("today UTC", "2026-03-30T00:00:00Z")]
    [InlineData("Yesterday", "2026-03-29T22:00:00Z")]
    [InlineData("yesterday 16:29", "2026-03-30T14:29:00Z")]
    [InlineData("16:29", "2026-03-31T14:29:00Z")]
    [InlineData("16:29:05 UTC", "2026-03-30T16:29:05Z")]
    [InlineData("2026-02", "2026-01-31T23:00:00Z")]
    [InlineData("2026-1-5 7:00", "2026-01-05T06:00:00Z")]
    [InlineData("2026-01-05 24:00", "2026-01-05T23:00:00Z")]
    [InlineData("2026-01-05 12:00 utc", "2026-01-05T12:00:00Z")]
    [InlineData("2026-01-05 12:00 Asia/Tokyo", "2026-01-05T03:00:00Z")]
    [InlineData("2026-01-05t12:00:00.1234567z", "2026-01-05T12:00:00.123456Z")]
    [InlineData("2026-01-05T12:00-0330", "2026-01-05T15:30:00Z")]
    [InlineData("2026-10-25 02:30+01:00", "2026-10-25T01:30:00Z")]
    public void A_time_is_read_as_it_was_meant(string typed, string expected) =>
        Assert.Equal(expected, Micros.ToIso(InBerlin.Read(typed)));

    [Theory]
    [InlineData("2026-11-31", "November 2026 has the days 1 to 30")]
    [InlineData("2026-02-29 12:00", "February 2026 has the days 1 to 28")]
    [InlineData("2026-13-01", "no month 13")]
    [InlineData("2026-01-01 25:00", "from 00:00 to 24:00")]
    [InlineData("12:60", "Minutes run")]
    [InlineData("4:30 pm", "without AM or PM")]
    [InlineData("31.01.2026", "year first")]
    [InlineData("2026/01/31", "with hyphens")]
    [InlineData("1912-01-01", "from 1970 to 2199")]
    [InlineData("2026-03-29 02:30", "skip that time")]
    [InlineData("2026-10-25 02:30", "twice. Add +02:00 for the first time, or +01:00")]
    [InlineData("12:00 Europe/Berln", "Did you mean Europe/Berlin?")]
    [InlineData("2026-01-01T12:00:00 01:00", "write + as %2B")]
    [InlineData("2h", "write -2h")]
    [InlineData("-2", "with a unit")]
    [InlineData("-1M", "m or mo")]
    [InlineData("1767225600", "bare number")]
    [InlineData("", "Write a time such as")]
    [InlineData("soon", "Write a time such as")]
    public void A_mistake_is_named(string typed, string expected) =>
        Assert.Contains(expected, Assert.Throws<FormatException>(() => InBerlin.Read(typed)).Message);

    [Fact]
    public void Whatever_is_written_is_read_back_in_any_zone()
    {
        var random = new Random(13);
        for (int round = 0; round < 2_000; round++)
        {
            var zones = DateTimeZoneProviders.Tzdb.Ids;
            var writer = new TimeWriter(DateTimeZoneProviders.Tzdb[zones[random.Next(zones.Count)]], (TimeFormat)random.Next(2));
            long time = random.NextInt64(1_000 * Micros.Day, Micros.MaxTime);
            Assert.Equal(time, InBerlin.Read(writer.Write(time)));
        }
    }
}
