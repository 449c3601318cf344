using System.Globalization;

namespace SciTS.Core;

/// <summary>
/// How gaps and alarms are stored as rows of <c>events</c>. That table has no column for an end or a condition, so either is
/// the first field of the text. Only this class knows that; everywhere else they travel as types.
/// </summary>
public static class EventFormat
{
    public static SensorEvent ToRow(this Gap gap) =>
        new(gap.From, gap.Sensor, EventKinds.Gap, 0, $"{Micros.ToIso(gap.Until)} {gap.Reason}");

    /// <summary>Health alarms have kinds of their own, so that queries for sensors' alarms do not meet them.</summary>
    public static SensorEvent ToRow(this AlarmChange change)
    {
        (string begins, string ends) = change.Condition == AlarmCondition.Health
            ? (EventKinds.Finding, EventKinds.Resolved)
            : (EventKinds.Alarm, EventKinds.Clear);
        return new SensorEvent(change.Time, change.Sensor, change.Begins ? begins : ends, 0, change.Text);
    }

    public static string ToWord(this AlarmCondition condition) => condition.ToString().ToLowerInvariant();

    /// <summary>
    /// Null for a row of another kind. A gap whose end is unreadable, as after a user's own SQL, has no length.
    /// </summary>
    public static Gap? AsGap(this SensorEvent row)
    {
        if (row.Kind != EventKinds.Gap)
        {
            return null;
        }

        (string end, string reason) = FieldsOf(row);
        return DateTimeOffset.TryParse(end, CultureInfo.InvariantCulture, DateTimeStyles.AssumeUniversal, out var until)
            ? new Gap(row.Sensor, row.Time, Micros.FromUtc(until.UtcDateTime), reason)
            : new Gap(row.Sensor, row.Time, row.Time, row.Text);
    }

    /// <summary>Null for a row of another kind, or of a condition that this version does not know.</summary>
    public static AlarmChange? AsAlarmChange(this SensorEvent row)
    {
        if (!EventKinds.OfAlarmChanges.Contains(row.Kind))
        {
            return null;
        }

        (string name, string detail) = FieldsOf(row);
        return Enum.TryParse(name, ignoreCase: true, out AlarmCondition condition) && Enum.IsDefined(condition)
            ? new AlarmChange(row.Time, row.Sensor, condition, row.Kind is EventKinds.Alarm or EventKinds.Finding, detail)
            : null;
    }

    private static (string First, string Remainder) FieldsOf(SensorEvent row) =>
        row.Text.Split(' ', 2) is [string first, string remainder] ? (first, remainder) : (row.Text, "");
}
