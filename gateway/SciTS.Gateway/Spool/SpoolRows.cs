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

    /// <summary>
    /// The first and the last time among some rows, gaps' ends included. Times more than a day from the middle row's are left
    /// out, so that one wrong clock cannot turn the loss of these rows into a gap of years.
    /// </summary>
    public (long Earliest, long Latest) TimesOf(StreamKind stream, int first, int count)
    {
        ReadOnlySpan<long> times = stream == StreamKind.Samples
            ? Samples.Times.Slice(first, count)
            : Events.GetRange(first, count).SelectMany(row => new[] { row.Time, row.AsGap()?.Until ?? row.Time }).ToArray();
        long middle = times[times.Length / 2];
        long earliest = middle, latest = middle;
        foreach (long time in times)
        {
            if ((time < earliest || time > latest) && (ulong)(time - middle + Micros.Day) <= 2 * Micros.Day)
            {
                (earliest, latest) = (Math.Min(earliest, time), Math.Max(latest, time));
            }
        }

        return (earliest, latest);
    }

    /// <summary>Removes rows of one stream from the middle.</summary>
    public void Remove(StreamKind stream, int first, int count)
    {
        if (stream == StreamKind.Events)
        {
            Events.RemoveRange(first, count);
            return;
        }

        Samples.Times[(first + count)..].CopyTo(Samples.Times[first..]);
        Samples.Sensors[(first + count)..].CopyTo(Samples.Sensors[first..]);
        Samples.Values[(first + count)..].CopyTo(Samples.Values[first..]);
        Samples.Resize(Samples.Count - count);
    }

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
