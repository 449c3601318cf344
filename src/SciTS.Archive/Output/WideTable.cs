using System.Buffers.Binary;
using System.Text;
using SciTS.Recordings;

namespace SciTS.Archive.Output;

/// <summary>
/// Takes values column by column, and gives them back row by row. They wait in a temporary file, so memory depends only on
/// the number of columns.
/// </summary>
internal sealed class WideTable(int columns) : IDisposable
{
    private const int BytesForReading = 4 << 20;
    private const int BytesPerWrite = 64 << 10;

    private readonly ScratchFile file = new();
    private readonly MemoryStream pending = new();
    private readonly (long Start, long End)[] extents = new (long, long)[columns];
    private readonly bool[] hasText = new bool[columns];

    private enum Content : byte
    {
        Nothing,
        Number,
        Text,
    }

    private long Length => file.Length + pending.Length;

    public bool HasText(int column) => hasText[column];

    /// <summary>A column's values must come together, and in time order.</summary>
    public void Add(int column, long time, Cell value)
    {
        long start = extents[column].End > 0 ? extents[column].Start : Length;
        byte[] text = value.Text is null ? [] : Encoding.UTF8.GetBytes(value.Text);
        Content content = value.Text is not null ? Content.Text : value.Number is null ? Content.Nothing : Content.Number;
        Span<byte> entry = stackalloc byte[Cursor.EntrySize];
        BinaryPrimitives.WriteInt64LittleEndian(entry, time);
        BinaryPrimitives.WriteDoubleLittleEndian(entry[8..], value.Number ?? text.Length);
        entry[16] = (byte)content;
        pending.Write(entry);
        pending.Write(text);
        extents[column] = (start, Length);
        hasText[column] |= content == Content.Text;
        if (pending.Length >= BytesPerWrite)
        {
            Flush();
        }
    }

    /// <summary>A row for each time that some column has: the time, and then the columns. The array is used again.</summary>
    public IEnumerable<Cell[]> Rows()
    {
        Flush();
        int bufferSize = Math.Clamp(BytesForReading / Math.Max(1, columns), 4 * Cursor.EntrySize, BytesPerWrite);
        Cursor[] cursors = Array.ConvertAll(extents, extent => new Cursor(file, extent.Start, extent.End, bufferSize));
        var next = new PriorityQueue<int, long>();
        List<int> taken = [.. Enumerable.Range(0, columns)];
        var row = new Cell[1 + columns];
        while (true)
        {
            foreach (int column in taken)
            {
                row[1 + column] = default;
                if (cursors[column].MoveNext())
                {
                    next.Enqueue(column, cursors[column].Time);
                }
            }

            if (!next.TryPeek(out _, out long time))
            {
                yield break;
            }

            taken.Clear();
            while (next.TryPeek(out int column, out long itsTime) && itsTime == time)
            {
                taken.Add(next.Dequeue());
                row[1 + column] = cursors[column].Value;
            }

            row[0] = time;
            yield return row;
        }
    }

    public void Dispose()
    {
        file.Dispose();
        pending.Dispose();
    }

    private void Flush()
    {
        file.Append(pending.GetBuffer().AsSpan(0, (int)pending.Length));
        pending.SetLength(0);
    }

    /// <summary>Reads one column. An entry is a time, a number or the length of the text that follows, and which it is.</summary>
    private sealed class Cursor(ScratchFile file, long position, long end, int bufferSize)
    {
        public const int EntrySize = 17;

        private byte[] buffer = [];
        private long bufferStart;
        private long bufferEnd;

        public long Time { get; private set; }

        public Cell Value { get; private set; }

        public bool MoveNext()
        {
            if (position == end)
            {
                return false;
            }

            ReadOnlySpan<byte> entry = Take(EntrySize);
            Time = BinaryPrimitives.ReadInt64LittleEndian(entry);
            double number = BinaryPrimitives.ReadDoubleLittleEndian(entry[8..]);
            Value = (Content)entry[16] switch
            {
                Content.Number => Cell.Value(number, null),
                Content.Text => Cell.Value(null, Encoding.UTF8.GetString(Take((int)number))),
                _ => default,
            };
            return true;
        }

        private ReadOnlySpan<byte> Take(int count)
        {
            if (position + count > bufferEnd)
            {
                int length = (int)Math.Min(Math.Max(count, bufferSize), end - position);
                buffer = length > buffer.Length ? new byte[length] : buffer;
                file.Read(position, buffer.AsSpan(0, length));
                (bufferStart, bufferEnd) = (position, position + length);
            }

            position += count;
            return buffer.AsSpan((int)(position - count - bufferStart), count);
        }
    }
}
