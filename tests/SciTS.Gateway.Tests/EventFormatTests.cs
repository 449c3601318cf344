namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class EventFormatTests
{
    [Fact]
    public void A_gap_is_stored_as_its_end_and_its_reason()
    {
        var gap = new Gap(7, 1_000_000, 2_500_001, "the server keeps no history");
        var row = new SensorEvent(1_000_000, 7, "gap", 0, "1970-01-01T00:00:02.500001Z the server keeps no history");
        Assert.Equal((row, gap, null), (gap.ToRow(), row.AsGap(), row.AsAlarmChange()));
    }

    [Theory]
    [InlineData(AlarmCondition.Low, true, "alarm", "low at 1 K")]
    [InlineData(AlarmCondition.High, false, "clear", "high at 1 K")]
    [InlineData(AlarmCondition.Stale, true, "alarm", "stale at 1 K")]
    public void An_alarm_is_stored_as_its_condition_and_its_detail(
        AlarmCondition condition, bool begins, string kind, string text)
    {
        var change = new AlarmChange(10, 7, condition, begins, "at 1 K");
        var row = new SensorEvent(10, 7, kind, 0, text);
        Assert.Equal((row, change, null), (change.ToRow(), row.AsAlarmChange(), row.AsGap()));
    }

    [Fact]
    public void A_text_that_only_starts_like_a_condition_is_none() =>
        Assert.Null(new SensorEvent(10, 7, "alarm", 0, "leak in the hall").AsAlarmChange());
}
