namespace SciTS.Gateway.Spool;

/// <summary>The spool numbers the rows of each stream from 0. The values are stored.</summary>
internal enum StreamKind
{
    Samples = 0,
    Events = 1,
}

/// <summary>Samples and events on their way into the spool or out of it. The memory is reused.</summary>
internal sealed class SpoolRows : IDisposable
{
    public static IReadOnlyList<StreamKind> Streams { get; } = Enum.GetValues<StreamKind>();

    public SampleBatch Samples { get; } = new(1024);

    public List<SensorEvent> Events { get; } = [];

    public int Count => Samples.Count + Events.Count;

    public int CountOf(StreamKind stream) => stream == StreamKind.Samples ? Samples.Count : Events.Count;

    public void MoveTo(SpoolRows target)
    {
        int start = target.Samples.Count;
        target.Samples.Resize(start + Samples.Count);
        Samples.Times.CopyTo(target.Samples.Times[start..]);
        Samples.Sensors.CopyTo(target.Samples.Sensors[start..]);
        Samples.Values.CopyTo(target.Samples.Values[start..]);
        target.Events.AddRange(Events);
        Clear();
    }

    public void Clear()
    {
        Samples.Clear();
        Events.Clear();
    }

    public void Dispose() => Samples.Dispose();
}
