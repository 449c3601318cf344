using static System.Buffers.Binary.BinaryPrimitives;

namespace SciTS.Databases.Postgres;

/// <summary>PostgreSQL's binary COPY format, for (timestamptz, bigint, double precision).</summary>
internal sealed class CopyEncoder : BatchEncoder
{
    private const short Fields = 3;
    private const int FieldLength = 8;
    private const int RowLength = sizeof(short) + (Fields * (sizeof(int) + FieldLength));
    private const short EndOfData = -1;

    /// <summary>PostgreSQL counts microseconds from the start of 2000.</summary>
    private const long Epoch = 946_684_800 * Micros.Second;

    /// <summary>The signature, no flags and no extension.</summary>
    private static readonly byte[] Header = [.. "PGCOPY\n"u8, 0xFF, .. "\r\n\0"u8, 0, 0, 0, 0, 0, 0, 0, 0];

    protected override int MaxLength(int rows) => checked(Header.Length + (rows * RowLength) + sizeof(short));

    protected override int Write(SampleBatch batch, Span<byte> output)
    {
        ReadOnlySpan<long> times = batch.Times, sensors = batch.Sensors;
        ReadOnlySpan<double> values = batch.Values;
        Header.CopyTo(output);
        int length = Header.Length;
        for (int i = 0; i < times.Length; i++, length += RowLength)
        {
            Span<byte> row = output.Slice(length, RowLength);
            WriteInt16BigEndian(row, Fields);
            WriteInt32BigEndian(row[2..], FieldLength);
            WriteInt64BigEndian(row[6..], times[i] - Epoch);
            WriteInt32BigEndian(row[14..], FieldLength);
            WriteInt64BigEndian(row[18..], sensors[i]);
            WriteInt32BigEndian(row[26..], FieldLength);
            WriteDoubleBigEndian(row[30..], values[i]);
        }

        WriteInt16BigEndian(output[length..], EndOfData);
        return length + sizeof(short);
    }
}
