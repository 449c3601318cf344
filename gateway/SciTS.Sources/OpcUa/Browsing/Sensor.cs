using SciTS.Gateway.Alarms;

namespace SciTS.Sources.OpcUa;

/// <summary>A variable of the server, for the length of one connection.</summary>
internal sealed class Sensor(SensorInfo info, string node, Sampling sampling, AlarmLimits alarms, bool keepsHistory)
{
    public const long Never = -1;

    public SensorInfo Info => info;

    /// <summary>The same as <c>Info.Id</c>, but without a cache miss for every value.</summary>
    public long Id { get; } = info.Id;

    public string Node => node;

    public Sampling Sampling { get; set; } = sampling;

    public AlarmLimits Alarms => alarms;

    public bool KeepsHistory => keepsHistory;

    /// <summary>What the server calls it in notifications.</summary>
    public int Handle { get; set; }

    /// <summary>The time of its last published value.</summary>
    public long LastTime { get; set; } = Never;

    /// <summary>Whether a value of it has arrived on this connection.</summary>
    public bool WasHeard { get; set; }

    /// <summary>
    /// Live values that wait until what came before them is filled in or recorded as a gap. Null while none do.
    /// </summary>
    public Queue<Reading>? Held { get; set; }
}
