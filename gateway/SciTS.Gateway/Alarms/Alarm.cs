namespace SciTS.Gateway.Alarms;

/// <summary>An event's text starts with the name, in lower case, and the spool stores the number.</summary>
internal enum Condition
{
    Low,
    High,
    Stale,
}

/// <param name="Until">Null while it stands.</param>
internal sealed record Alarm(long Sensor, long Since, string Text, long? Until = null)
{
    public static Condition ConditionOf(string text) => text switch
    {
        ['l', ..] => Condition.Low,
        ['h', ..] => Condition.High,
        _ => Condition.Stale,
    };
}
