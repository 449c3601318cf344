using System.Runtime.InteropServices;
using System.Text;
using SciTS.Databases.Shared;

namespace SciTS.Databases.ClickHouse;

/// <summary>A batch as one block of ClickHouse's Native format, whose little-endian columns are the batch's own.</summary>
/// <param name="table">Names the values. By default there is one, called value.</param>
internal sealed class NativeEncoder(SampleTable? table = null) : BatchEncoder
{
    private const int RoomForNames = 48;

    private readonly byte[][] valueNames = [.. (table ?? SampleTable.Benchmark).ValueColumns.Select(Encoding.UTF8.GetBytes)];

    private int Columns => 2 + valueNames.Length;

    protected override int MaxLength(int rows) => checked(Columns * (RoomForNames + (rows * sizeof(long))));

    protected override int Write(SampleBatch batch, Span<byte> output)
    {
        Span<byte> rest = output;
        WriteCount(ref rest, Columns);
        WriteCount(ref rest, batch.Count);
        WriteColumn(ref rest, "time"u8, "DateTime64(6, 'UTC')"u8, MemoryMarshal.AsBytes(batch.Times));
        WriteColumn(ref rest, "sensor_id"u8, "Int64"u8, MemoryMarshal.AsBytes(batch.Sensors));
        for (int dimension = 0; dimension < valueNames.Length; dimension++)
        {
            WriteColumn(ref rest, valueNames[dimension], "Float64"u8, MemoryMarshal.AsBytes(batch.ValuesOf(dimension)));
        }

        return output.Length - rest.Length;
    }

    private static void WriteColumn(
        ref Span<byte> rest, ReadOnlySpan<byte> name, ReadOnlySpan<byte> type, ReadOnlySpan<byte> values)
    {
        WriteCount(ref rest, name.Length);
        WriteBytes(ref rest, name);
        WriteCount(ref rest, type.Length);
        WriteBytes(ref rest, type);
        WriteBytes(ref rest, values);
    }

    /// <summary>LEB128: seven bits to a byte, lowest first, with the top bit set on all but the last.</summary>
    private static void WriteCount(ref Span<byte> rest, int count)
    {
        do
        {
            rest[0] = (byte)(count < 0x80 ? count : count | 0x80);
            rest = rest[1..];
            count >>= 7;
        }
        while (count > 0);
    }

    private static void WriteBytes(ref Span<byte> rest, ReadOnlySpan<byte> bytes)
    {
        bytes.CopyTo(rest);
        rest = rest[bytes.Length..];
    }
}
