using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Intake;

/// <summary>Joins one source to the intake, and adds what every source gets: alarm rules, and a gap for a silence.</summary>
internal sealed class SourceOutlet(
    SourceSettings settings, SourceStatus status, long ownSensor, SampleIntake intake, TimeProvider clock) : ISourceOutlet
{
    private readonly List<AlarmRule> unmatchedRules = [.. settings.Alarms];

    public SourceStatus Status => status;

    public TimeProvider Clock => clock;

    public long OwnSensor => ownSensor;

    public long? HeardUntil => intake.HeardUntil(status.Name);

    /// <summary>Lets the config's own sensors go stale even if the source never answers, or lacks them.</summary>
    public void WatchConfiguredSensors()
    {
        foreach ((SensorInfo sensor, AlarmLimits own) in settings.ConfiguredSensors())
        {
            AlarmLimits limits = LimitsOf(sensor, own);
            if (limits == AlarmLimits.None)
            {
                continue;
            }

            // Its events need a name in the catalog. One that is there already keeps the unit that its server gave.
            SensorInfo? known = intake.Catalog.Find(sensor.Id);
            if (known?.Name == sensor.Name && known.Source == sensor.Source)
            {
                intake.Watch(sensor, limits, status);
            }
            else
            {
                Announce(sensor, limits);
            }
        }
    }

    public string? Announce(SensorInfo sensor, AlarmLimits? limits = null)
    {
        string? objection = intake.Catalog.Announce(sensor);
        if (objection is null)
        {
            intake.Watch(sensor, LimitsOf(sensor, limits ?? AlarmLimits.None), status);
        }

        return objection;
    }

    public void Describe(long sensor, string text) => intake.Catalog.Describe(sensor, text);

    public long? LastTimeOf(long sensor)
    {
        // One event from the far future must not hide the samples that came after it.
        long? last = intake.LastTimeOf(sensor);
        return last > clock.Now() + Micros.Day ? intake.LastSampleOf(sensor)?.Time ?? last : last;
    }

    public bool IsLastEvent(SensorEvent row) => intake.IsLastEvent(row);

    public SensorInfo[] KnownSensors() =>
    [
        .. intake.Catalog.Changes(0, intake.Catalog.Revision)
            .Where(sensor => sensor.Source == settings.Name && !IsFigureOfGateway(sensor)),
    ];

    public ValueTask<Receipt> PublishAsync(SourceBatch batch, long? heardUntil)
    {
        if (heardUntil is not long time)
        {
            return intake.PublishAsync(status, batch, heardUntil);
        }

        WarnOfUnmatchedRules();
        if (HeardUntil is long last && time - last >= settings.SilenceThatIsAGap)
        {
            batch.Gaps.Add(new Gap(ownSensor, last, time, "The source was not read, and keeps no history."));
        }

        return intake.PublishAsync(status, batch, heardUntil);
    }

    /// <summary>The gateway's figures about a source are listed under that source too.</summary>
    private static bool IsFigureOfGateway(SensorInfo sensor) =>
        sensor.Node == "" && sensor.Name.StartsWith("scits.", StringComparison.Ordinal);

    private AlarmLimits LimitsOf(SensorInfo sensor, AlarmLimits own)
    {
        lock (unmatchedRules)
        {
            unmatchedRules.RemoveAll(rule => rule.Matches(sensor.Name));
        }

        return own != AlarmLimits.None ? own : settings.Alarms.FirstOrDefault(rule => rule.Matches(sensor.Name))?.Limits ?? own;
    }

    /// <summary>A mistyped name would otherwise be an alarm that never rings.</summary>
    private void WarnOfUnmatchedRules()
    {
        lock (unmatchedRules)
        {
            unmatchedRules.ForEach(rule => status.Warn(rule.Unmatched));
            unmatchedRules.Clear();
        }
    }
}
