using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Rows on their way to the outlet.</summary>
internal sealed class Outbox(ISourceOutlet outlet) : IDisposable
{
    private const int Capacity = 8_192;

    private readonly SourceBatch batch = new(Capacity);
    private int timeFallbacks;

    public bool IsFull => batch.Count >= Capacity;

    public void Add(Sensor sensor, in Reading value)
    {
        sensor.LastTime = value.Time;
        timeFallbacks += value.TimeFellBack ? 1 : 0;
        if (value.Text is null)
        {
            batch.Samples.Add(value.Time, sensor.Id, value.Number);
        }
        else
        {
            batch.Events.Add(new SensorEvent(value.Time, sensor.Id, value.EventKind, value.Status, value.Text));
        }
    }

    public void AddGap(long sensor, long from, long until, string reason) =>
        batch.Gaps.Add(new Gap(sensor, Math.Min(from, until), Math.Max(from, until), reason));

    public async ValueTask FlushAsync(long? heardUntil = null)
    {
        if (batch.Count > 0 || heardUntil is not null)
        {
            await outlet.PublishAsync(batch, heardUntil);
            outlet.Status.Count(SourceCounter.TimeFallbacks, timeFallbacks);
            timeFallbacks = 0;
            batch.Clear();
        }
    }

    public void Dispose() => batch.Dispose();
}
