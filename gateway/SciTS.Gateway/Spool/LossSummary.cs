using System.Runtime.InteropServices;
using System.Text;

namespace SciTS.Gateway.Spool;

/// <summary>
/// What one database must be told of the rows that it will never get. It grows with the sensors, not with the rows.
/// Readers hold a sensor's value beyond a gap, so it keeps each sensor's last lost sample and events too.
/// </summary>
internal sealed class LossSummary
{
    private const string EvictedReason = "Evicted from the full spool.";
    private const string DamagedReason = "Damaged in the spool.";
    private const long NoSample = long.MinValue;

    private readonly Dictionary<long, SensorLoss> bySensor = [];
    private readonly Dictionary<(long Sensor, string Kind), SensorEvent> lastEvents = [];
    private readonly List<TimeRange> damaged = [];

    /// <summary>From the first lost time to the last.</summary>
    public TimeRange Extent => bySensor.Values.Select(loss => new TimeRange(loss.From, loss.Until)).Concat(damaged)
        .Aggregate((one, other) => new TimeRange(Math.Min(one.From, other.From), Math.Max(one.To, other.To)));

    public static LossSummary Load(byte[] saved)
    {
        var summary = new LossSummary();
        using var reader = new BinaryReader(new MemoryStream(saved), Encoding.UTF8);
        foreach (SensorLoss loss in MemoryMarshal.Cast<byte, SensorLoss>(reader.ReadBytes(reader.ReadInt32())))
        {
            summary.bySensor[loss.Sensor] = loss;
        }

        for (int left = reader.ReadInt32(); left > 0; left--)
        {
            summary.Keep(BatchCodec.ReadEvent(reader));
        }

        for (int left = reader.ReadInt32(); left > 0; left--)
        {
            summary.damaged.Add(new TimeRange(reader.ReadInt64(), reader.ReadInt64()));
        }

        return summary;
    }

    public byte[] Save()
    {
        using var saved = new MemoryStream();
        using var writer = new BinaryWriter(saved, Encoding.UTF8);
        ReadOnlySpan<byte> losses = MemoryMarshal.AsBytes(bySensor.Values.ToArray().AsSpan());
        writer.Write(losses.Length);
        writer.Write(losses);
        writer.Write(lastEvents.Count);
        foreach (SensorEvent row in lastEvents.Values)
        {
            BatchCodec.WriteEvent(writer, row);
        }

        writer.Write(damaged.Count);
        foreach (TimeRange range in damaged)
        {
            writer.Write(range.From);
            writer.Write(range.To);
        }

        return saved.ToArray();
    }

    /// <summary>Takes in the rows of one stream, from <paramref name="first"/> on.</summary>
    public void AddEvicted(SpoolRows rows, int first)
    {
        ReadOnlySpan<long> times = rows.Samples.Times, sensors = rows.Samples.Sensors;
        for (int i = first; i < times.Length; i++)
        {
            ref SensorLoss loss = ref Widen(sensors[i], times[i] - 1, times[i]);
            if (times[i] > loss.SampleTime)
            {
                (loss.SampleTime, loss.Value) = (times[i], rows.Samples.Values[i]);
            }
        }

        foreach (SensorEvent row in rows.Events.Skip(first))
        {
            if (row.AsGap() is Gap gap)
            {
                Widen(gap.Sensor, gap.From, gap.Until);
            }
            else
            {
                Widen(row.Sensor, row.Time - 1, row.Time);
                Keep(row);
            }
        }
    }

    /// <summary>For rows whose sensors are unknown.</summary>
    public void AddDamaged(long earliest, long latest)
    {
        long from = Math.Clamp(Math.Min(earliest, latest) - 1, 0, Micros.MaxTime - 1);
        long until = Math.Clamp(Math.Max(earliest, latest) + 1, from, Micros.MaxTime - 1);
        foreach (TimeRange touching in damaged.FindAll(range => range.From <= until && from <= range.To))
        {
            damaged.Remove(touching);
            (from, until) = (Math.Min(from, touching.From), Math.Max(until, touching.To));
        }

        damaged.Add(new TimeRange(from, until));
    }

    /// <param name="sourceSensors">Those under which gaps of whole sources are stored.</param>
    public void AddRowsTo(SpoolRows rows, IReadOnlyList<long> sourceSensors)
    {
        rows.Events.AddRange(damaged.SelectMany(
            range => sourceSensors.Select(sensor => new Gap(sensor, range.From, range.To, DamagedReason).ToRow())));
        foreach (SensorLoss loss in bySensor.Values)
        {
            // A sensor that lost only one moment gets that back, and has no gap.
            if (loss.Until > loss.From + 1)
            {
                rows.Events.Add(new Gap(loss.Sensor, Math.Max(0, loss.From), loss.Until, EvictedReason).ToRow());
            }

            if (loss.SampleTime != NoSample)
            {
                rows.Samples.Add(loss.SampleTime, loss.Sensor, loss.Value);
            }
        }

        rows.Events.AddRange(lastEvents.Values);
    }

    private void Keep(SensorEvent row)
    {
        if (!lastEvents.TryGetValue((row.Sensor, row.Kind), out SensorEvent kept) || row.Time >= kept.Time)
        {
            lastEvents[(row.Sensor, row.Kind)] = row;
        }
    }

    private ref SensorLoss Widen(long sensor, long from, long until)
    {
        ref SensorLoss loss = ref CollectionsMarshal.GetValueRefOrAddDefault(bySensor, sensor, out bool exists);
        if (!exists)
        {
            loss = new SensorLoss { Sensor = sensor, From = from, Until = until, SampleTime = NoSample };
        }

        (loss.From, loss.Until) = (Math.Min(loss.From, from), Math.Max(loss.Until, until));
        return ref loss;
    }

    /// <summary>Its layout is stored.</summary>
    [StructLayout(LayoutKind.Sequential)]
    private struct SensorLoss
    {
        public long Sensor;
        public long From;
        public long Until;
        public long SampleTime;
        public double Value;
    }
}
