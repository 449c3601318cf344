using SciTS.Databases.Shared;
using static System.Buffers.Binary.BinaryPrimitives;

namespace SciTS.Databases.Postgres;

/// <summary>PostgreSQL's binary COPY format, for a timestamptz, a bigint and one or more doubles.</summary>
/// <param name="narrowIds">The sensor is an integer instead.</param>
internal sealed class CopyEncoder(int dimensions = 1, bool narrowIds = false) : BatchEncoder
{
    private const int FieldLength = 8;
    private const int FieldRoom = sizeof(int) + FieldLength;
    private const int UsualRowLength = sizeof(short) + (3 * FieldRoom);
    private const short EndOfData = -1;

    /// <summary>PostgreSQL counts microseconds from the start of 2000.</summary>
    private const long Epoch = 946_684_800 * Micros.Second;

    /// <summary>The signature, no flags and no extension.</summary>
    private static readonly byte[] Header = [.. "PGCOPY\n"u8, 0xFF, .. "\r\n\0"u8, 0, 0, 0, 0, 0, 0, 0, 0];

    private int RowLength => UsualRowLength + ((dimensions - 1) * FieldRoom) - (narrowIds ? sizeof(int) : 0);

    protected override int MaxLength(int rows) => checked(Header.Length + (rows * RowLength) + sizeof(short));

    protected override int Write(SampleBatch batch, Span<byte> output)
    {
        Header.CopyTo(output);
        Span<byte> rows = output.Slice(Header.Length, batch.Count * RowLength);
        if (RowLength == UsualRowLength)
        {
            WriteUsualRows(batch, rows);
        }
        else
        {
            WriteAnyRows(batch, rows);
        }

        WriteInt16BigEndian(output[(Header.Length + rows.Length)..], EndOfData);
        return MaxLength(batch.Count);
    }

    /// <summary>With constant offsets, a row needs only one bounds check.</summary>
    private static void WriteUsualRows(SampleBatch batch, Span<byte> output)
    {
        ReadOnlySpan<long> times = batch.Times, sensors = batch.Sensors;
        ReadOnlySpan<double> values = batch.Values;
        for (int i = 0; i < times.Length; i++)
        {
            Span<byte> row = output.Slice(i * UsualRowLength, UsualRowLength);
            WriteInt16BigEndian(row, 3);
            WriteInt32BigEndian(row[2..], FieldLength);
            WriteInt64BigEndian(row[6..], times[i] - Epoch);
            WriteInt32BigEndian(row[14..], FieldLength);
            WriteInt64BigEndian(row[18..], sensors[i]);
            WriteInt32BigEndian(row[26..], FieldLength);
            WriteDoubleBigEndian(row[30..], values[i]);
        }
    }

    private static void WriteField(ref Span<byte> rest, long bits)
    {
        WriteInt32BigEndian(rest, FieldLength);
        WriteInt64BigEndian(rest[sizeof(int)..], bits);
        rest = rest[FieldRoom..];
    }

    private static void WriteField(ref Span<byte> rest, int number)
    {
        WriteInt32BigEndian(rest, sizeof(int));
        WriteInt32BigEndian(rest[sizeof(int)..], number);
        rest = rest[(2 * sizeof(int))..];
    }

    private void WriteAnyRows(SampleBatch batch, Span<byte> rest)
    {
        ReadOnlySpan<long> times = batch.Times, sensors = batch.Sensors;
        for (int i = 0; i < times.Length; i++)
        {
            WriteInt16BigEndian(rest, (short)(2 + dimensions));
            rest = rest[sizeof(short)..];
            WriteField(ref rest, times[i] - Epoch);
            if (narrowIds)
            {
                WriteField(ref rest, checked((int)sensors[i]));
            }
            else
            {
                WriteField(ref rest, sensors[i]);
            }

            for (int dimension = 0; dimension < dimensions; dimension++)
            {
                WriteField(ref rest, BitConverter.DoubleToInt64Bits(batch.ValuesOf(dimension)[i]));
            }
        }
    }
}
