using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Intake;

internal sealed class SourceOutlet(SampleIntake intake, SourceStatus status, long ownSensor) : ISourceOutlet
{
    public SourceStatus Status => status;

    public long OwnSensor => ownSensor;

    public long? HeardUntil => intake.HeardUntil(status.Name);

    public string? Announce(SensorInfo sensor) => intake.Catalog.Announce(sensor);

    public void Watch(SensorInfo sensor, AlarmLimits limits)
    {
        // Its events need a name in the catalog. One that is there already keeps the unit that its server gave.
        if ((intake.Catalog.Find(sensor.Id) is SensorInfo known && (known.Name, known.Source) == (sensor.Name, sensor.Source))
            || Announce(sensor) is null)
        {
            intake.Watch(sensor, limits, status);
        }
    }

    public long? LastTimeOf(long sensor) => intake.LastTimeOf(sensor);

    public ValueTask PublishAsync(SampleBatch samples, IReadOnlyList<SensorEvent> events, long? heardUntil) =>
        intake.PublishAsync(status, samples, events, heardUntil);
}
