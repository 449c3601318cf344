using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Rows on their way to the outlet.</summary>
internal sealed class Outbox(ISourceOutlet outlet) : IDisposable
{
    private const int Capacity = 8_192;

    private readonly SourceBatch batch = new(Capacity);

    public bool IsFull => batch.Count >= Capacity;

    public void Add(Sensor sensor, in Reading value)
    {
        sensor.LastTime = value.Time;
        value.AddTo(batch, sensor.Id);
    }

    public void Add(SensorEvent row) => batch.Events.Add(row);

    public void AddGap(long sensor, long from, long until, string reason) => batch.Gaps.Add(new Gap(sensor, from, until, reason));

    public async ValueTask FlushAsync(long? heardUntil = null)
    {
        if (batch.Count > 0 || heardUntil is not null)
        {
            await outlet.PublishAsync(batch, heardUntil);
            batch.Clear();
        }
    }

    public void Dispose() => batch.Dispose();
}
