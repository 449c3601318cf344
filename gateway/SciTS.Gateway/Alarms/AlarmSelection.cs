namespace SciTS.Gateway.Alarms;

/// <summary>The alarms that an operator means. What is null selects all.</summary>
/// <param name="Sensor">An exact name.</param>
/// <param name="Sensors">A name in which * and ? are wildcards.</param>
/// <param name="Seen">The version of the list that the operator saw. Later alarms are left alone.</param>
public sealed record AlarmSelection(
    string? Sensor = null, string? Sensors = null, AlarmCondition? Condition = null, long? Seen = null)
{
    internal bool Includes(ListedAlarm alarm) =>
        (Sensor is null || Sensor == alarm.Name)
        && (Sensors is null || NamePattern.Matches(Sensors, alarm.Name))
        && (Condition is null || Condition == alarm.Condition)
        && (Seen is null || Seen >= alarm.ListedAt);
}
