using System.Runtime.InteropServices;
using System.Text;

namespace SciTS.Gateway.Spool;

/// <summary>
/// The blob of a spooled batch, little-endian. Samples are three columns of 8-byte values: times, sensors, values.
/// Events are rows: time, sensor, status, and then kind and text in UTF-8 after their LEB128 lengths.
/// </summary>
internal static class BatchCodec
{
    /// <summary>Small blobs keep small what one damaged blob loses, and the steps in which the cap evicts.</summary>
    public const int MostRowsInABlob = 10_000;

    private const int ColumnWidth = 8;
    private const int FullBlob = MostRowsInABlob * 3 * ColumnWidth;

    /// <summary>Replaces the buffer's content with as many rows, from <paramref name="first"/> on, as make a blob.</summary>
    /// <returns>How many those are.</returns>
    public static int Encode(StreamKind stream, SpoolRows rows, int first, MemoryStream blob)
    {
        blob.SetLength(0);
        if (stream == StreamKind.Samples)
        {
            int count = Math.Min(rows.Samples.Count - first, MostRowsInABlob);
            blob.Write(MemoryMarshal.AsBytes(rows.Samples.Times.Slice(first, count)));
            blob.Write(MemoryMarshal.AsBytes(rows.Samples.Sensors.Slice(first, count)));
            blob.Write(MemoryMarshal.AsBytes(rows.Samples.Values.Slice(first, count)));
            return count;
        }

        using var writer = new BinaryWriter(blob, Encoding.UTF8, leaveOpen: true);
        int next = first;
        for (; next < rows.Events.Count && next - first < MostRowsInABlob && blob.Length < FullBlob; next++)
        {
            SensorEvent row = rows.Events[next];
            writer.Write(row.Time);
            writer.Write(row.Sensor);
            writer.Write(row.Status);
            writer.Write(row.Kind);
            writer.Write(row.Text);
        }

        return next - first;
    }

    /// <summary>Adds <paramref name="count"/> of the blob's rows, from <paramref name="first"/> on.</summary>
    public static void Decode(StreamKind stream, ArraySegment<byte> blob, int first, int count, SpoolRows rows)
    {
        if (stream == StreamKind.Samples)
        {
            int start = rows.Samples.Count;
            rows.Samples.Resize(start + count);
            Column(0).CopyTo(MemoryMarshal.AsBytes(rows.Samples.Times[start..]));
            Column(1).CopyTo(MemoryMarshal.AsBytes(rows.Samples.Sensors[start..]));
            Column(2).CopyTo(MemoryMarshal.AsBytes(rows.Samples.Values[start..]));
            return;
        }

        using var reader = new BinaryReader(new MemoryStream(blob.Array!, blob.Offset, blob.Count), Encoding.UTF8);
        for (int i = 0; i < first + count; i++)
        {
            var row = new SensorEvent(
                Time: reader.ReadInt64(),
                Sensor: reader.ReadInt64(),
                Status: reader.ReadUInt32(),
                Kind: reader.ReadString(),
                Text: reader.ReadString());
            if (i >= first)
            {
                rows.Events.Add(row);
            }
        }

        Span<byte> Column(int index) => blob.AsSpan((index * (blob.Count / 3)) + (first * ColumnWidth), count * ColumnWidth);
    }
}
