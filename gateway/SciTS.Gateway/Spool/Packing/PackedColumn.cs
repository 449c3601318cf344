using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace SciTS.Gateway.Spool.Packing;

/// <summary>
/// Whole numbers in groups of 32. A group is its least number (zigzag, LEB128), a byte with a width in bits, and then how far
/// each number lies above the least one, in that width. So equal numbers take no bits, and an outlier costs only its group.
/// </summary>
internal static class PackedColumn
{
    /// <summary>Bits move in whole words, so a buffer must reach this far past its last column.</summary>
    public const int Slack = sizeof(ulong);

    private const int GroupSize = 32;
    private const int LongestHeader = 11;

    /// <summary>A word also holds up to seven bits of the number before. Wider numbers take a word of their own.</summary>
    private const int WidestPacked = 56;

    public static int MostBytes(int count) => (count * sizeof(long)) + (((count / GroupSize) + 1) * LongestHeader);

    /// <summary>Moves <paramref name="target"/> past what was written.</summary>
    public static void Write(ReadOnlySpan<long> numbers, ref Span<byte> target)
    {
        for (int first = 0; first < numbers.Length; first += GroupSize)
        {
            ReadOnlySpan<long> group = numbers.Slice(first, Math.Min(GroupSize, numbers.Length - first));
            (long least, long most) = RangeOf(group);
            int width = 64 - BitOperations.LeadingZeroCount((ulong)(most - least));
            width = width > WidestPacked ? 64 : width;
            int header = WriteSigned(least, target);
            target[header++] = (byte)width;
            Pack(group, least, width, target[header..]);
            target = target[(header + BytesOf(group.Length, width))..];
        }
    }

    /// <summary>Fills <paramref name="numbers"/>, and moves <paramref name="source"/> past them.</summary>
    public static void Read(Span<long> numbers, ref ReadOnlySpan<byte> source)
    {
        for (int first = 0; first < numbers.Length; first += GroupSize)
        {
            Span<long> group = numbers.Slice(first, Math.Min(GroupSize, numbers.Length - first));
            int header = ReadSigned(source, out long least);
            int width = source[header++];
            Unpack(group, least, width, source[header..]);
            source = source[(header + BytesOf(group.Length, width))..];
        }
    }

    private static int BytesOf(int count, int width) => ((count * width) + 7) / 8;

    /// <summary>In vectors, since single comparisons of noise are branches that the processor cannot predict.</summary>
    private static (long Least, long Most) RangeOf(ReadOnlySpan<long> group)
    {
        Vector<long> lows = new(group[0]), highs = lows;
        int next = 0;
        for (; next + Vector<long>.Count <= group.Length; next += Vector<long>.Count)
        {
            var some = new Vector<long>(group[next..]);
            (lows, highs) = (Vector.Min(lows, some), Vector.Max(highs, some));
        }

        long least = group[0], most = least;
        for (int lane = 0; lane < Vector<long>.Count; lane++)
        {
            (least, most) = (Math.Min(least, lows[lane]), Math.Max(most, highs[lane]));
        }

        foreach (long number in group[next..])
        {
            (least, most) = (Math.Min(least, number), Math.Max(most, number));
        }

        return (least, most);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Pack(ReadOnlySpan<long> group, long least, int width, Span<byte> target)
    {
        if (width == 0)
        {
            return;
        }

        ulong word = 0;
        int bits = 0, offset = 0;
        foreach (long number in group)
        {
            word |= (ulong)(number - least) << bits;
            BinaryPrimitives.WriteUInt64LittleEndian(target.Slice(offset, sizeof(ulong)), word);
            bits += width;
            offset += bits >> 3;
            word = width == 64 ? 0 : word >> (bits & ~7);
            bits &= 7;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Unpack(Span<long> group, long least, int width, ReadOnlySpan<byte> source)
    {
        if (width == 0)
        {
            group.Fill(least);
            return;
        }

        ulong mask = ulong.MaxValue >> (64 - width);
        for (int i = 0, bit = 0; i < group.Length; i++, bit += width)
        {
            ulong word = BinaryPrimitives.ReadUInt64LittleEndian(source.Slice(bit >> 3, sizeof(ulong)));
            group[i] = least + (long)((word >> (bit & 7)) & mask);
        }
    }

    private static int WriteSigned(long number, Span<byte> target)
    {
        ulong rest = (ulong)((number << 1) ^ (number >> 63));
        int length = 0;
        for (; rest >= 0x80; rest >>= 7)
        {
            target[length++] = (byte)(rest | 0x80);
        }

        target[length] = (byte)rest;
        return length + 1;
    }

    private static int ReadSigned(ReadOnlySpan<byte> source, out long number)
    {
        ulong zigzag = 0;
        int length = 0;
        do
        {
            zigzag |= (ulong)(source[length] & 0x7F) << (7 * length);
        }
        while (source[length++] >= 0x80);

        number = (long)(zigzag >> 1) ^ -(long)(zigzag & 1);
        return length;
    }
}
