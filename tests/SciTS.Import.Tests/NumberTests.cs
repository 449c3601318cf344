namespace SciTS.Import.Tests;

[Trait("Suite", "Fast")]
public class NumberTests
{
    [Theory]
    [InlineData("+1.5", 1.5)]
    [InlineData(".5", 0.5)]
    [InlineData("5.", 5)]
    [InlineData("-1,5E-3", -0.0015)]
    [InlineData("−2.5", -2.5)]
    [InlineData("0,125", 0.125)]
    [InlineData("1,234.5", 1234.5)]
    [InlineData("-1.234,5", -1234.5)]
    [InlineData("1.234.567", 1234567)]
    [InlineData("1\u00A0234,5", 1234.5)]
    [InlineData("1'234.5", 1234.5)]
    [InlineData("TRUE", 1)]
    [InlineData("false", 0)]
    [InlineData("74.93588199999998", 74.93588199999998)]
    [InlineData("5E-324", double.Epsilon)]
    public void A_number_is_read(string cell, double value) => Assert.Equal([value], Read(';', null, cell).Values);

    [Theory]
    [InlineData("NaN")]
    [InlineData("-Infinity")]
    [InlineData("1e999")]
    [InlineData("#DIV/0!")]
    [InlineData("12 V")]
    [InlineData("1 2")]
    [InlineData("1,23,456")]
    [InlineData("1.2.3")]
    [InlineData("--1")]
    [InlineData("-")]
    [InlineData(".")]
    [InlineData("0x10")]
    [InlineData("12\0")]
    [InlineData("3,5")]
    public void What_is_no_number_is_counted_and_shown(string cell)
    {
        Recording recording = Read(';', null, "1.5", cell, "2.5");

        Assert.Equal([1.5, 2.5], recording.Values);
        Assert.Equal(1, recording.Diagnostics.UnusableCells);
        recording.Warns($"x.csv:3: \"{cell.Replace('\0', '?')}\" in column 2");
    }

    [Theory]
    [InlineData("1,234", "2,5", 1.234)]
    [InlineData("1,234", "2.5", 1234)]
    [InlineData("1.234", "2,5", 1234)]
    [InlineData("1.234", "2.5", 1.234)]
    public void A_number_far_down_settles_the_mark(string first, string last, double value) =>
        Assert.Equal(value, Read('\t', null, [.. Enumerable.Repeat(first, 5_000), last]).Values[0]);

    [Fact]
    public void An_ambiguous_mark_names_its_option()
    {
        const string Advice = "--decimal-mark point or --decimal-mark comma";
        Recording.IsRefused(() => Read(',', null, "\"1,234\""), "x.csv:2:", "ambiguous", Advice);
        Recording.IsRefused(() => Read(';', null, "987", "1.234"), "x.csv:3:", "ambiguous", Advice);
        Read(';', null, "1,234").Warns("\"1,234\" is read as 1.234");
        Assert.Empty(Read(',', null, "987", "1.234").Warnings);

        Assert.Equal([1234], Read(';', new() { DecimalMark = DecimalMark.Comma }, "1.234").Values);
        Assert.Equal([1.234], Read(';', new() { DecimalMark = DecimalMark.Point }, "1.234").Values);
    }

    [Fact]
    public void A_file_with_both_marks_has_no_thousands() =>
        Assert.Equal([1.5, 2.5], Read(';', null, "1,5", "2,5", "3.5", "4.125").Values);

    [Fact]
    public void Rounded_whole_numbers_are_told()
    {
        Assert.Empty(Read(',', null, "9007199254740994", "1E+300").Warnings);
        Read(',', null, "9007199254740993").Warns("rounded");
    }

    private static Recording Read(char separator, RecordingOptions? options, params string[] cells) =>
        Recording.Of($"time{separator}a\n" + string.Concat(cells.Select(cell => $"2024-01-31{separator}{cell}\n")), options);
}
