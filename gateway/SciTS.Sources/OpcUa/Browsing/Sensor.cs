using SciTS.Gateway.Alarms;

namespace SciTS.Sources.OpcUa;

/// <summary>What the server made of the request to monitor a sensor.</summary>
internal sealed record MonitoredItem(uint Subscription, uint Id, uint QueueSize, long Interval);

/// <summary>A variable of the server, for the length of one session.</summary>
internal sealed class Sensor(SensorInfo info, string node, Sampling sampling, AlarmLimits alarms, bool keepsHistory)
{
    public const long Never = -1;

    private Reading latest;

    public SensorInfo Info => info;

    /// <summary>The same as <c>Info.Id</c>, but without a cache miss for every value.</summary>
    public long Id { get; } = info.Id;

    public string Node => node;

    public Sampling Sampling { get; set; } = sampling;

    public AlarmLimits Alarms => alarms;

    public bool KeepsHistory => keepsHistory;

    /// <summary>What the server calls it in notifications.</summary>
    public int Handle { get; set; }

    public MonitoredItem? Item { get; set; }

    /// <summary>The time of its last published value.</summary>
    public long LastTime { get; set; } = Never;

    /// <summary>Its last value, published or held. Until one has arrived, only the time and the status are true.</summary>
    public ref Reading Latest => ref latest;

    /// <summary>The time that <see cref="Latest"/> came with.</summary>
    public long SourceTime { get; set; }

    /// <summary>Whether a value of it has arrived since it was last asked for.</summary>
    public bool WasHeard { get; set; }

    /// <summary>The gateway's time at which it last sent a value, or proved to be unchanged.</summary>
    public long VerifiedAt { get; set; }

    /// <summary>The gateway's time at which a Read first disagreed with <see cref="Latest"/>.</summary>
    public long? DoubtedSince { get; set; }

    /// <summary>How far the time of its last change was ahead of the gateway's clock.</summary>
    public long? Skew { get; set; }

    /// <summary>Its last time before a gap of the whole source, until its skew shows whether that gap covers it.</summary>
    public long? LastTimeBeforeGap { get; set; }

    /// <summary>Why it cannot be read; null while it can.</summary>
    public string? Failure { get; set; }

    /// <summary>
    /// Live values that wait until what came before them is filled in or recorded as a gap. Null while none do.
    /// </summary>
    public Queue<Reading>? Held { get; set; }
}
