namespace SciTS.Core;

/// <summary>The spool stores the numbers, and the table of events the names.</summary>
public enum AlarmCondition
{
    Low = 0,
    High = 1,
    Stale = 2,
    LowLow = 3,
    HighHigh = 4,
    Frozen = 5,
    Rate = 6,

    /// <summary>A lasting finding of the gateway or a DAQ program.</summary>
    Health = 7,
}

/// <summary>An alarm begins, or ends.</summary>
/// <param name="Detail">For people. It follows the condition's name, as in "high" and "at 5.03 K, above 5 K".</param>
public readonly record struct AlarmChange(long Time, long Sensor, AlarmCondition Condition, bool Begins, string Detail)
{
    public string Text => $"{Condition.ToWord()} {Detail}";
}
