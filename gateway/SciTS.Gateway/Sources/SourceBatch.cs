namespace SciTS.Gateway.Sources;

/// <summary>What a source publishes in one call. Clear it and fill it again.</summary>
public sealed class SourceBatch(int capacity = 64) : IDisposable
{
    /// <summary>Good, finite numbers.</summary>
    public SampleBatch Samples { get; } = new(capacity);

    /// <summary>Every other reading: text, bad quality and so on.</summary>
    public List<SensorEvent> Events { get; } = [];

    public List<Gap> Gaps { get; } = [];

    public int Count => Samples.Count + Events.Count + Gaps.Count;

    public void Clear()
    {
        Samples.Clear();
        Events.Clear();
        Gaps.Clear();
    }

    public void Dispose() => Samples.Dispose();
}
