namespace SciTS.Gateway.Alarms;

/// <param name="Text">That of the change that began it.</param>
/// <param name="Until">Null while it stands.</param>
public sealed record Alarm(long Sensor, AlarmCondition Condition, long Since, string Text, long? Until = null);
