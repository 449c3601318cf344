using System.Buffers.Binary;
using System.IO.Hashing;
using System.Runtime.InteropServices;

namespace SciTS.Gateway.Spool.Packing;

/// <summary>
/// A blob of samples, little-endian: a hash of the sensors' ids, the first time, and then as packed columns the steps from
/// each time to the next, the steps between sensor numbers, and the values. Rows keep their order. No blob needs another, so
/// eviction or damage costs only the blob itself.
/// </summary>
internal sealed class SamplePacker(int mostRows)
{
    private const int Header = 2 * sizeof(long);

    private readonly long[] numbered = new long[mostRows], steps = new long[mostRows];
    private readonly ValuePacker values = new(mostRows);
    private readonly byte[] packed = new byte[Header + ((2 + ValuePacker.Columns) * PackedColumn.MostBytes(mostRows))];

    /// <returns>The blob, which is valid until the next call.</returns>
    public ReadOnlySpan<byte> Pack(SampleBatch samples, int first, int count, SensorNumbers numbers)
    {
        ReadOnlySpan<long> times = samples.Times.Slice(first, count), sensors = samples.Sensors.Slice(first, count);
        BinaryPrimitives.WriteUInt64LittleEndian(packed, HashOf(sensors));
        BinaryPrimitives.WriteInt64LittleEndian(packed.AsSpan(sizeof(long)), times[0]);
        numbers.Number(sensors, numbered);

        Span<byte> rest = packed.AsSpan(Header);
        WriteSteps(times, times[0], ref rest);
        WriteSteps(numbered.AsSpan(0, count), 0, ref rest);
        values.Write(samples.Values.Slice(first, count), numbered, numbers.Ids.Length, ref rest);
        rest[..PackedColumn.Slack].Clear();
        return packed.AsSpan(0, packed.Length - rest.Length + PackedColumn.Slack);
    }

    /// <summary>Adds all <paramref name="count"/> rows of the blob.</summary>
    /// <returns>False, with nothing added, if the numbers do not lead to the sensors that they stood for.</returns>
    public bool TryUnpack(ReadOnlySpan<byte> blob, int count, SensorNumbers numbers, SampleBatch samples)
    {
        int start = samples.Count;
        samples.Resize(start + count);
        Span<long> sensors = samples.Sensors[start..];
        ReadOnlySpan<byte> rest = blob[Header..];
        ReadSteps(samples.Times[start..], BinaryPrimitives.ReadInt64LittleEndian(blob[sizeof(long)..]), ref rest);
        ReadSteps(sensors, 0, ref rest);
        if (!numbers.TryResolve(sensors) || HashOf(sensors) != BinaryPrimitives.ReadUInt64LittleEndian(blob))
        {
            samples.Resize(start);
            return false;
        }

        values.Read(samples.Values[start..], ref rest);
        return true;
    }

    private static ulong HashOf(ReadOnlySpan<long> sensors) => XxHash3.HashToUInt64(MemoryMarshal.AsBytes(sensors));

    private static void ReadSteps(Span<long> column, long previous, ref ReadOnlySpan<byte> source)
    {
        PackedColumn.Read(column, ref source);
        foreach (ref long number in column)
        {
            previous += number;
            number = previous;
        }
    }

    private void WriteSteps(ReadOnlySpan<long> column, long previous, ref Span<byte> target)
    {
        Span<long> found = steps.AsSpan(0, column.Length);
        for (int i = 0; i < column.Length; i++)
        {
            found[i] = column[i] - previous;
            previous = column[i];
        }

        PackedColumn.Write(found, ref target);
    }
}
