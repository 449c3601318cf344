using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Rows on their way to the outlet.</summary>
internal sealed class Outbox(ISourceOutlet outlet) : IDisposable
{
    private const int Capacity = 8_192;

    private readonly SampleBatch samples = new(Capacity);
    private readonly List<SensorEvent> events = [];
    private int timeFallbacks;

    public bool IsFull => samples.Count + events.Count >= Capacity;

    public void Add(Sensor sensor, in Reading value)
    {
        sensor.LastTime = value.Time;
        timeFallbacks += value.TimeFellBack ? 1 : 0;
        if (value.Text is null)
        {
            samples.Add(value.Time, sensor.Id, value.Number);
        }
        else
        {
            events.Add(new SensorEvent(value.Time, sensor.Id, value.EventKind, value.Status, value.Text));
        }
    }

    public void AddGap(long sensor, long from, long until, string reason)
    {
        outlet.Status.Count(SourceCounter.Gaps);
        (from, until) = (Math.Min(from, until), Math.Max(from, until));
        events.Add(new SensorEvent(from, sensor, EventKinds.Gap, 0, $"{Micros.ToIso(until)} {reason}"));
    }

    public async ValueTask FlushAsync(long? heardUntil = null)
    {
        if (samples.Count + events.Count > 0 || heardUntil is not null)
        {
            await outlet.PublishAsync(samples, events, heardUntil);
            outlet.Status.Count(SourceCounter.TimeFallbacks, timeFallbacks);
            timeFallbacks = 0;
            samples.Clear();
            events.Clear();
        }
    }

    public void Dispose() => samples.Dispose();
}
