using System.IO.Hashing;
using System.Runtime.InteropServices;
using SciTS.Gateway.Spool.Packing;

namespace SciTS.Gateway.Spool;

internal enum Novelty
{
    New,

    /// <summary>New, but from before the sensor's last one.</summary>
    Older,
    Repeat,

    /// <summary>The time of the sensor's last sample, with another value.</summary>
    Conflict,
}

/// <summary>
/// Each sensor's last sample and last event, by which repeats are known. It follows the order of arrival rather than
/// the latest time, so that one timestamp from the future does not blind it.
/// </summary>
internal sealed class LastSeen
{
    private const long Never = -1;

    private readonly SensorNumbers numbers = new();

    /// <summary>By the sensor's number.</summary>
    private readonly List<LastRow> entries = [];

    public long? TimeOf(long sensor) =>
        Find(sensor) is LastRow entry ? Math.Max(entry.SampleTime, entry.EventTime) : null;

    public TimedValue? SampleOf(long sensor) =>
        Find(sensor) is LastRow entry && entry.SampleTime != Never
            ? new TimedValue(entry.SampleTime, entry.Value)
            : null;

    public bool IsLastEvent(SensorEvent row) =>
        Find(row.Sensor) is LastRow entry && entry.EventTime == row.Time && entry.EventHash == HashOf(row);

    public Novelty Observe(long time, long sensor, double value)
    {
        ref LastRow entry = ref EntryOf(sensor);
        if (time == entry.SampleTime)
        {
            return value == entry.Value ? Novelty.Repeat : Novelty.Conflict;
        }

        Novelty novelty = time < entry.SampleTime ? Novelty.Older : Novelty.New;
        (entry.SampleTime, entry.Value) = (time, value);
        return novelty;
    }

    public Novelty Observe(SensorEvent row)
    {
        // These are the gateway's remarks, not something that the sensor sent.
        if (row.Kind == EventKinds.Gap || EventKinds.IsAboutAlarm(row.Kind))
        {
            return Novelty.New;
        }

        ref LastRow entry = ref EntryOf(row.Sensor);
        ulong hash = HashOf(row);
        bool repeats = (row.Time, hash) == (entry.EventTime, entry.EventHash);
        (entry.EventTime, entry.EventHash) = (row.Time, hash);
        return repeats ? Novelty.Repeat : Novelty.New;
    }

    public void Replay(SpoolRows rows)
    {
        for (int i = 0; i < rows.Samples.Count; i++)
        {
            Observe(rows.Samples.Times[i], rows.Samples.Sensors[i], rows.Samples.Values[i]);
        }

        rows.Events.ForEach(row => Observe(row));
    }

    public void Save(MemoryStream checkpoint)
    {
        checkpoint.SetLength(0);
        checkpoint.Write(MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(entries)));
    }

    public void Load(ReadOnlySpan<byte> checkpoint)
    {
        foreach (LastRow entry in MemoryMarshal.Cast<byte, LastRow>(checkpoint))
        {
            EntryOf(entry.Sensor) = entry;
        }
    }

    private static ulong HashOf(SensorEvent row) =>
        XxHash3.HashToUInt64(MemoryMarshal.AsBytes($"{row.Kind} {row.Text}".AsSpan()), row.Status);

    private LastRow? Find(long sensor) => numbers.Find(sensor) is int number ? entries[number] : null;

    private ref LastRow EntryOf(long sensor)
    {
        int number = numbers.NumberOf(sensor);
        if (number == entries.Count)
        {
            entries.Add(new LastRow { Sensor = sensor, SampleTime = Never, EventTime = Never });
        }

        return ref CollectionsMarshal.AsSpan(entries)[number];
    }

    /// <summary>Its layout is the checkpoint's format.</summary>
    [StructLayout(LayoutKind.Sequential)]
    private struct LastRow
    {
        public long Sensor;
        public long SampleTime;
        public double Value;
        public long EventTime;
        public ulong EventHash;
    }
}
