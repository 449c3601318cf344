using System.Buffers;
using System.Buffers.Binary;
using System.Text;
using SciTS.Databases.Http;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.ClickHouse;

/// <summary>
/// Reads answers in the Native format. Unlike rows in RowBinary, a block cannot be mistaken for the text of an error,
/// which ClickHouse appends to a 200 when a query fails late.
/// </summary>
internal sealed class NativeDecoder(ServerUrl url)
{
    private readonly List<Column> columns = [];
    private readonly ArrayBufferWriter<byte> text = new();
    private readonly byte[] oneByte = new byte[1];

    public async Task ReadAsync(Stream body, AnswerShape shape, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        while (columns.Count < shape.Columns)
        {
            columns.Add(new Column());
        }

        bool countIsLong = shape.Columns >= 0x80;
        while (await body.ReadAsync(oneByte, cancel) > 0)
        {
            if (oneByte[0] != (byte)(countIsLong ? shape.Columns | 0x80 : shape.Columns)
                || (countIsLong && await ReadCountAsync(body, cancel) != shape.Columns >> 7))
            {
                string error = (char)oneByte[0] + await HttpTransport.ReadErrorAsync(body, cancel);
                throw ClickHouseErrors.Find(url, error) ?? DatabaseErrors.Broken(url);
            }

            int rows = await ReadCountAsync(body, cancel);
            for (int index = 0; index < shape.Columns; index++)
            {
                await ReadColumnAsync(body, columns[index], rows, TypesOf(shape, index), cancel);
            }

            for (int row = 0; row < rows; row++)
            {
                for (int dimension = 0; dimension < shape.Dimensions; dimension++)
                {
                    onRow(RowAt(row, dimension, shape));
                }
            }
        }
    }

    /// <summary>The type in SciTS's own tables, and the one in the original SciTS's.</summary>
    private static (string Own, string Original) TypesOf(AnswerShape shape, int column) => column switch
    {
        _ when column >= shape.ValueColumn => ("Float64", "Float32"),
        0 => ("DateTime64(6", "DateTime64(9"),
        _ => ("Int64", "Int32"),
    };

    private static async Task FillAsync(ArrayBufferWriter<byte> buffer, Stream body, int length, CancellationToken cancel)
    {
        buffer.ResetWrittenCount();
        await body.ReadExactlyAsync(buffer.GetMemory(length)[..length], cancel);
        buffer.Advance(length);
    }

    private AnswerRow RowAt(int row, int dimension, AnswerShape shape) => new(
        Time: shape.HasTime ? columns[0].TimeAt(row) : 0,
        Sensor: shape.HasSensor ? columns[1].SensorAt(row) : 0,
        Value: columns[shape.ValueColumn + dimension].ValueAt(row),
        Max: shape.HasMax ? columns[shape.ValueColumn + 1].ValueAt(row) ?? double.NaN : 0,
        dimension);

    private async Task ReadColumnAsync(
        Stream body, Column column, int rows, (string Own, string Original) expected, CancellationToken cancel)
    {
        const string Nullable = "Nullable(";
        string name = await ReadTextAsync(body, cancel);
        string type = await ReadTextAsync(body, cancel);
        bool nullable = type.StartsWith(Nullable, StringComparison.Ordinal);
        string plain = nullable ? type[Nullable.Length..^1] : type;
        column.IsOriginal = plain.StartsWith(expected.Original, StringComparison.Ordinal);
        if (!column.IsOriginal && !plain.StartsWith(expected.Own, StringComparison.Ordinal))
        {
            throw new DatabaseException(
                DatabaseFault.Refused,
                $"{url.Server} has {DatabaseErrors.Quote($"{name} as {type}")}; query a table that SciTS made.");
        }

        int width = plain is "Int32" or "Float32" ? sizeof(int) : sizeof(long);
        await FillAsync(column.NullFlags, body, nullable ? rows : 0, cancel);
        await FillAsync(column.Values, body, checked(rows * width), cancel);
    }

    private async Task<string> ReadTextAsync(Stream body, CancellationToken cancel)
    {
        await FillAsync(text, body, await ReadCountAsync(body, cancel), cancel);
        return Encoding.UTF8.GetString(text.WrittenSpan);
    }

    private async Task<int> ReadCountAsync(Stream body, CancellationToken cancel)
    {
        for (int count = 0, shift = 0; shift < 28; shift += 7)
        {
            await body.ReadExactlyAsync(oneByte, cancel);
            count |= (oneByte[0] & 0x7F) << shift;
            if (oneByte[0] < 0x80)
            {
                return count;
            }
        }

        throw new InvalidDataException("A count in a Native block is too large.");
    }

    private sealed class Column
    {
        public ArrayBufferWriter<byte> NullFlags { get; } = new();

        public ArrayBufferWriter<byte> Values { get; } = new();

        public bool IsOriginal { get; set; }

        public long TimeAt(int row) => IsOriginal ? Int64At(row) / 1_000 : Int64At(row);

        public long SensorAt(int row) => IsOriginal ? Int32At(row) : Int64At(row);

        public double? ValueAt(int row)
        {
            if (NullFlags.WrittenCount > 0 && NullFlags.WrittenSpan[row] != 0)
            {
                return null;
            }

            return IsOriginal ? BitConverter.Int32BitsToSingle(Int32At(row)) : BitConverter.Int64BitsToDouble(Int64At(row));
        }

        private int Int32At(int row) => BinaryPrimitives.ReadInt32LittleEndian(Values.WrittenSpan[(row * sizeof(int))..]);

        private long Int64At(int row) => BinaryPrimitives.ReadInt64LittleEndian(Values.WrittenSpan[(row * sizeof(long))..]);
    }
}
