using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Sources;

internal sealed class SourceOutlet(Intake intake, SourceStatus status, long ownSensor) : ISourceOutlet
{
    public SourceStatus Status => status;

    public long OwnSensor => ownSensor;

    public long? HeardUntil => intake.HeardUntil(status.Name);

    public string? Announce(SensorInfo sensor) => intake.Catalog.Announce(sensor);

    public long? LastTimeOf(long sensor) => intake.LastTimeOf(sensor);

    public ValueTask PublishAsync(SampleBatch samples, IReadOnlyList<SensorEvent> events, long? heardUntil) =>
        intake.PublishAsync(status, samples, events, heardUntil);
}
