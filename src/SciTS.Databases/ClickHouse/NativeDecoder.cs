using System.Buffers;
using System.Buffers.Binary;
using System.Text;
using SciTS.Databases.Http;

namespace SciTS.Databases.ClickHouse;

/// <summary>
/// Reads answers in the Native format. Unlike rows in RowBinary, a block cannot be mistaken for the text of an error,
/// which ClickHouse appends to a 200 when a query fails late.
/// </summary>
internal sealed class NativeDecoder(ServerUrl url)
{
    private readonly Column[] columns = [new(), new(), new()];
    private readonly ArrayBufferWriter<byte> text = new();
    private readonly byte[] oneByte = new byte[1];

    public async Task ReadAsync(Stream body, AnswerShape shape, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        while (await body.ReadAsync(oneByte, cancel) > 0)
        {
            if (oneByte[0] != shape.Columns)
            {
                string error = (char)oneByte[0] + await HttpTransport.ReadErrorAsync(body, cancel);
                throw ClickHouseErrors.Find(url, error) ?? Faults.Broken(url);
            }

            int rows = await ReadCountAsync(body, cancel);
            for (int index = 0; index < shape.Columns; index++)
            {
                await ReadColumnAsync(body, columns[index], rows, TypeOf(shape, index), cancel);
            }

            for (int row = 0; row < rows; row++)
            {
                onRow(RowAt(row, shape));
            }
        }
    }

    private static string TypeOf(AnswerShape shape, int column) =>
        column >= shape.ValueColumn ? "Float64" : column == 0 ? "DateTime64(6" : "Int64";

    private static async Task FillAsync(ArrayBufferWriter<byte> buffer, Stream body, int length, CancellationToken cancel)
    {
        buffer.ResetWrittenCount();
        await body.ReadExactlyAsync(buffer.GetMemory(length)[..length], cancel);
        buffer.Advance(length);
    }

    private AnswerRow RowAt(int row, AnswerShape shape) => new(
        Time: shape.HasTime ? columns[0].Int64At(row) : 0,
        Sensor: shape.HasSensor ? columns[1].Int64At(row) : 0,
        Value: columns[shape.ValueColumn].IsNullAt(row) ? null : columns[shape.ValueColumn].DoubleAt(row),
        Max: shape.HasMax ? columns[shape.ValueColumn + 1].DoubleAt(row) : 0);

    private async Task ReadColumnAsync(Stream body, Column column, int rows, string expectedType, CancellationToken cancel)
    {
        string name = await ReadTextAsync(body, cancel);
        string type = await ReadTextAsync(body, cancel);
        bool nullable = type == $"Nullable({expectedType})";
        if (!nullable && !type.StartsWith(expectedType, StringComparison.Ordinal))
        {
            throw new DatabaseException(
                DatabaseFault.Refused, $"{url.Server} has {Faults.Quote($"{name} as {type}")}; query a table that SciTS made.");
        }

        await FillAsync(column.NullFlags, body, nullable ? rows : 0, cancel);
        await FillAsync(column.Values, body, checked(rows * sizeof(long)), cancel);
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

        public bool IsNullAt(int row) => NullFlags.WrittenCount > 0 && NullFlags.WrittenSpan[row] != 0;

        public long Int64At(int row) => BinaryPrimitives.ReadInt64LittleEndian(Values.WrittenSpan[(row * sizeof(long))..]);

        public double DoubleAt(int row) => BitConverter.Int64BitsToDouble(Int64At(row));
    }
}
