namespace SciTS.Import.Tests;

[Trait("Suite", "Fast")]
public class TimeTests
{
    private static readonly RecordingOptions Berlin = new() { TimeZone = "Europe/Berlin" };

    [Theory]
    [InlineData("2024-01-31T13:05:09Z", "13:05:09")]
    [InlineData("2024-01-31t13:05:09.25z", "13:05:09.25")]
    [InlineData("2024-01-31 13:05:09,000001", "13:05:09.000001")]
    [InlineData("2024-01-31 18:35:09+05:30", "13:05:09")]
    [InlineData("2024-01-31 08:05:09 -0500", "13:05:09")]
    [InlineData("2024-01-31 14:05:09+01", "13:05:09")]
    [InlineData("2024-01-31 13:05:09 UTC", "13:05:09")]
    [InlineData("2024-01-31 14:05 CET", "13:05:00")]
    [InlineData("2024-01-31", "00:00:00")]
    [InlineData("2024-01-30 24:00", "00:00:00")]
    [InlineData("2024/1/31 3:05", "03:05:00")]
    [InlineData("20240131T130509Z", "13:05:09")]
    [InlineData("20240131130509", "13:05:09")]
    [InlineData("2024013113", "13:00:00")]
    [InlineData("20240131", "00:00:00")]
    [InlineData("31.01.2024 13:05", "13:05:00")]
    [InlineData("31.01.24, 13:05", "13:05:00")]
    [InlineData("31/01/2024 13:05:09", "13:05:09")]
    [InlineData("1/31/2024 1:05:09 PM", "13:05:09")]
    [InlineData("1/31/2024 12:05am", "00:05:00")]
    [InlineData("31-JAN-24 13:05", "13:05:00")]
    [InlineData("January 31, 2024 12:05 PM", "12:05:00")]
    [InlineData("Wed, 31 Jan 2024 13:05:09 GMT", "13:05:09")]
    [InlineData("1706706309", "13:05:09")]
    [InlineData("1706706309,5", "13:05:09.5")]
    [InlineData("1.706706309099999905e+09", "13:05:09.1")]
    [InlineData("1706706309123", "13:05:09.123")]
    [InlineData("1706706309123456", "13:05:09.123456")]
    [InlineData("1706706309123456789", "13:05:09.123456")]
    public void A_time_is_read(string cell, string clock) => Assert.Equal([$"2024-01-31T{clock}Z"], Read(null, cell).Times);

    [Theory]
    [InlineData("2024-02-30", "is not a time")]
    [InlineData("2024-01-31 25:00", "is not a time")]
    [InlineData("2024-01-31 12:60", "is not a time")]
    [InlineData("2024-01-31 13:00 PM", "is not a time")]
    [InlineData("2024-01-31 12:00 IST", "is not a time")]
    [InlineData("12:00:00", "is not a time")]
    [InlineData("0000-00-00 00:00:00", "is not a time")]
    [InlineData("1706706309000", "is not a time")]
    [InlineData("0", "is not a time")]
    [InlineData("1e28", "is not a time")]
    [InlineData("", "is not a time")]
    [InlineData("1969-12-31 23:59", "is not from 1970 to 2199")]
    [InlineData("9999-12-31 24:00", "is not from 1970 to 2199")]
    public void A_wrong_time_costs_its_row_and_is_shown(string cell, string complaint) => Assert.All([null, Berlin], options =>
    {
        Recording recording = Read(options, "1706706309", cell, cell, "1706706310");

        Assert.Equal([2, 5], recording.Samples.Select(sample => sample.Line));
        recording.Warns($"x.csv:4: \"{cell}\" in column 1 {complaint}");
    });

    [Fact]
    public void Cut_digits_are_told() => Read(null, "2024-01-31 12:00:00.0000001").Warns("cut to whole microseconds");

    [Theory]
    [InlineData("13/02/2024", "2024-02-01T00:00:00Z")]
    [InlineData("02/13/2024", "2024-01-02T00:00:00Z")]
    public void A_date_far_down_settles_day_and_month(string last, string first) =>
        Assert.Equal(first, Read(null, [.. Enumerable.Repeat("01/02/2024", 5_000), last]).Times[0]);

    [Fact]
    public void Ambiguous_dates_name_their_option()
    {
        Recording.IsRefused(
            () => Read(null, "01/01/2024", "01/02/2024"), "x.csv:3:", "ambiguous", "--date-order dmy or --date-order mdy");
        Recording.IsRefused(() => Read(null, "24-01-31"), "x.csv:2:", "ambiguous", "--date-order ymd");
        Read(null, "01.02.2024").Warns("--date-order mdy");
        Read(null, "24/01/31").Warns("--date-order ymd");

        Assert.Equal(["2003-02-01T00:00:00Z"], Read(new() { DateOrder = DateOrder.Dmy }, "01/02/03").Times);
        Assert.Equal(["2003-01-02T00:00:00Z"], Read(new() { DateOrder = DateOrder.Mdy }, "01/02/03").Times);
        Assert.Equal(["2001-02-03T00:00:00Z"], Read(new() { DateOrder = DateOrder.Ymd }, "01/02/03").Times);
    }

    [Fact]
    public void Dates_in_both_orders_are_refused()
    {
        Recording.IsRefused(() => Read(null, "13/01/2024", "01/14/2024"), "x.csv:3:", "month first");
        Recording.IsRefused(() => Read(new() { DateOrder = DateOrder.Mdy }, "13/01/2024"), "x.csv:2:", "Give --date-order dmy");
    }

    [Fact]
    public void Small_numbers_need_their_unit()
    {
        Recording.IsRefused(() => Read(null, "45322.5"), "x.csv:2:", "--time-unit excel");
        Assert.Equal(["1970-01-01T00:00:01.5Z"], Read(new() { TimeUnit = TimeUnit.Ms }, "1500").Times);
        Assert.Equal(["2024-01-31T12:05:09Z"], Read(Berlin with { TimeUnit = TimeUnit.Excel }, "45322.5452430556").Times);
    }

    [Theory]
    [InlineData("europe/berlin", "10:00")]
    [InlineData("W. Europe Standard Time", "10:00")]
    [InlineData("Australia/Sydney", "02:00")]
    [InlineData("+05:30", "06:30")]
    [InlineData("UTC-3", "15:00")]
    [InlineData("utc", "12:00")]
    public void A_zone_applies_only_to_times_without_one(string zone, string clock) => Assert.Equal(
        [$"2024-07-01T{clock}:00Z", "2024-07-01T12:00:00Z", "2024-07-01T12:00:00Z"],
        Read(new() { TimeZone = RecordingOptions.Zone(zone) }, "2024-07-01 12:00", "2024-07-01 12:00Z", "1719835200").Times);

    [Fact]
    public void A_misspelt_zone_gets_a_suggestion() =>
        Assert.Contains("Europe/Berlin?", Assert.Throws<FormatException>(() => RecordingOptions.Zone("Europe/Berln")).Message);

    [Fact]
    public void A_time_that_the_clocks_skipped_is_shown()
    {
        Recording recording = Read(Berlin, "2024-03-31 01:59", "2024-03-31 02:30", "2024-03-31 03:00");

        Assert.Equal(["2024-03-31T00:59:00Z", "2024-03-31T01:00:00Z"], recording.Times);
        recording.Warns("x.csv:3: \"2024-03-31 02:30\" in column 1 is a time that the clocks skipped");
    }

    [Theory]
    [InlineData(60, "by time")]
    [InlineData(60, "by sensor")]
    [InlineData(60, "newest first")]
    [InlineData(10, "by time")]
    [InlineData(10, "by sensor")]
    [InlineData(10, "newest first")]
    public void The_repeated_hour_is_placed_by_the_order_of_rows(int minutes, string order)
    {
        long change = Configuration.Text.Parse.Time("2024-10-27T01:00:00Z");
        (long Time, int Sensor)[] rows = [..
            from step in Enumerable.Range(-120 / minutes, 240 / minutes)
            from sensor in Enumerable.Range(0, 5)
            select (change + (step * minutes * Micros.Minute), sensor)];
        rows = order switch
        {
            "by time" => rows,
            "by sensor" => [.. rows.OrderBy(row => row.Sensor)],
            _ => [.. rows.AsEnumerable().Reverse()],
        };

        var recording = Recording.Of(
            "time,sensor,value\n" + string.Concat(rows.Select(row =>
                $"{Micros.ToIso(row.Time + ((row.Time < change ? 2 : 1) * Micros.Hour)).TrimEnd('Z')},s{row.Sensor},1\n")),
            Berlin);

        Assert.Equal(rows.Select(row => row.Time), recording.Samples.Select(sample => sample.Time));
        recording.Warns("Europe/Berlin has twice");
    }

    [Theory]
    [InlineData("02:10 02:20 02:15 02:30 02:00")]
    [InlineData("05:00 01:00 06:00 00:30 07:00 04:00 08:00 02:30")]
    public void The_repeated_hour_in_disorder_needs_its_option(string clocks)
    {
        string[] cells = [.. clocks.Split(' ').Select(clock => $"2024-10-27 {clock}")];

        Recording.IsRefused(
            () => Read(Berlin, cells), $"x.csv:{cells.Length + 1}:", "--repeated-hour first or --repeated-hour second");
        Assert.StartsWith("2024-10-27T00:", Read(Berlin with { RepeatedHour = RepeatedHour.First }, cells).Times[^1]);
        Assert.StartsWith("2024-10-27T01:", Read(Berlin with { RepeatedHour = RepeatedHour.Second }, cells).Times[^1]);
    }

    private static Recording Read(RecordingOptions? options, params string[] cells) =>
        Recording.Of("time;a\n" + string.Concat(cells.Select(cell => $"{cell};1\n")), options);
}
