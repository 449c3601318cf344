using System.Text;
using SciTS.Gateway.Spool.Packing;

namespace SciTS.Gateway.Spool;

/// <summary>
/// The blob of a spooled batch. Samples are packed by <see cref="SamplePacker"/>. Events are rows, little-endian: time,
/// sensor, status, and then kind and text in UTF-8 after their LEB128 lengths.
/// </summary>
internal sealed class BatchCodec(SensorNumbers numbers)
{
    /// <summary>Small blobs keep small what one damaged blob loses, and the steps in which the cap evicts.</summary>
    public const int MostRowsInABlob = 10_000;

    private const int FullEventBlob = 240_000;

    private readonly SamplePacker packer = new(MostRowsInABlob);

    public static void WriteEvent(BinaryWriter writer, SensorEvent row)
    {
        writer.Write(row.Time);
        writer.Write(row.Sensor);
        writer.Write(row.Status);
        writer.Write(row.Kind);
        writer.Write(row.Text);
    }

    public static SensorEvent ReadEvent(BinaryReader reader) => new(
        Time: reader.ReadInt64(),
        Sensor: reader.ReadInt64(),
        Status: reader.ReadUInt32(),
        Kind: reader.ReadString(),
        Text: reader.ReadString());

    /// <summary>Replaces the buffer's content with as many rows, from <paramref name="first"/> on, as make a blob.</summary>
    /// <returns>How many those are.</returns>
    public int Encode(StreamKind stream, SpoolRows rows, int first, MemoryStream blob)
    {
        blob.SetLength(0);
        int most = Math.Min(rows.CountOf(stream) - first, MostRowsInABlob);
        if (stream == StreamKind.Samples)
        {
            blob.Write(packer.Pack(rows.Samples, first, most, numbers));
            return most;
        }

        using var writer = new BinaryWriter(blob, Encoding.UTF8, leaveOpen: true);
        int count = 0;
        for (; count < most && blob.Length < FullEventBlob; count++)
        {
            WriteEvent(writer, rows.Events[first + count]);
        }

        return count;
    }

    /// <summary>Adds all <paramref name="count"/> rows of a blob whose checksum is right.</summary>
    /// <returns>False, with nothing added, if its sensors' numbers are lost.</returns>
    public bool TryDecode(StreamKind stream, ArraySegment<byte> blob, int count, SpoolRows rows)
    {
        if (stream == StreamKind.Samples)
        {
            return packer.TryUnpack(blob, count, numbers, rows.Samples);
        }

        using var reader = new BinaryReader(new MemoryStream(blob.Array!, blob.Offset, blob.Count), Encoding.UTF8);
        for (int i = 0; i < count; i++)
        {
            rows.Events.Add(ReadEvent(reader));
        }

        return true;
    }
}
