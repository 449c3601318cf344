namespace SciTS.Gateway.Alarms;

/// <summary>What the spool has yet to learn of the alarm list and its notices, or all that it knows of them.</summary>
internal sealed class AlarmListChanges
{
    /// <summary>Null for one that has left the list.</summary>
    public Dictionary<(long Sensor, AlarmCondition Condition), ListedAlarm?> Alarms { get; } = [];

    public List<Notice> Notices { get; } = [];

    /// <summary>The number of the last notice that each receiver has got. Null if none has changed.</summary>
    public Dictionary<string, long>? Told { get; set; }

    public bool IsEmpty => Alarms.Count + Notices.Count == 0 && Told is null;

    public void Clear()
    {
        Alarms.Clear();
        Notices.Clear();
        Told = null;
    }
}
