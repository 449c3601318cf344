using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Sources;

/// <summary>
/// What the config says of one source. It holds nothing live, and two are equal if they say the same; so keep lists in a
/// <see cref="ValueList{T}"/>. Its text must show no secret.
/// </summary>
public abstract record SourceSettings(string Name)
{
    /// <summary>For people, and without secrets.</summary>
    public abstract string Address { get; }

    /// <summary>
    /// When the source goes unheard for this long, the gateway records a gap. Null is for a source that can fetch what it has
    /// missed, and that publishes a <see cref="Gap"/> for the rest itself.
    /// </summary>
    public abstract long? SilenceThatIsAGap { get; }

    /// <summary>
    /// How far <see cref="ISourceOutlet.HeardUntil"/> may lag while the source is up, before health says that it hangs.
    /// Null is for a source that may rightly stay silent for ever.
    /// </summary>
    public virtual long? LongestSilence => SilenceThatIsAGap;

    /// <summary>The time between two of its reports while all is well. Null for a source that has no such pace.</summary>
    public virtual long? UsualPause => null;

    /// <summary>For sensors that come without limits of their own. The first rule that matches holds.</summary>
    public ValueList<AlarmRule> Alarms { get; init; } = new([]);

    /// <summary>Sensors that are known without asking. Their alarms work even if the source never answers.</summary>
    public virtual IEnumerable<(SensorInfo Sensor, AlarmLimits Limits)> ConfiguredSensors() => [];

    public abstract ISource CreateSource();
}
