using System.Runtime.InteropServices;
using System.Text;
using SciTS.Databases.History;
using SciTS.Databases.Http;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.ClickHouse;

/// <summary>Reads a Native answer whose columns are strings and numbers of eight bytes.</summary>
internal sealed class NativeCells(ServerUrl url, Stream body, CancellationToken cancel) : ICells
{
    /// <summary>The text of an error, which may follow any block, begins with a letter or a line's end.</summary>
    private const int MostColumns = 32;

    private readonly long[][] numbers = [.. Enumerable.Repeat<long[]>([], MostColumns)];
    private readonly string[][] texts = new string[MostColumns][];
    private byte[] buffer = new byte[1 << 16];
    private int start;
    private int end;
    private int row;

    public long Time(int column) => numbers[column][row];

    public long Whole(int column) => numbers[column][row];

    public double Real(int column) => BitConverter.Int64BitsToDouble(numbers[column][row]);

    public string Text(int column) => texts[column][row];

    public async Task ReadAsync(Action<ICells> onRow)
    {
        while (await TryFillAsync(1))
        {
            int columns = buffer[start];
            if (columns is > MostColumns or '\r' or '\n')
            {
                string error = Encoding.UTF8.GetString(buffer, start, end - start);
                error += await HttpTransport.ReadErrorAsync(body, cancel);
                throw ClickHouseErrors.Find(url, error) ?? DatabaseErrors.Broken(url);
            }

            start++;
            int rows = await ReadCountAsync();
            for (int column = 0; column < columns; column++)
            {
                await ReadColumnAsync(column, rows);
            }

            for (row = 0; row < rows; row++)
            {
                onRow(this);
            }
        }
    }

    private async Task ReadColumnAsync(int column, int rows)
    {
        string name = await ReadTextAsync();
        string type = await ReadTextAsync();
        if (type == "String")
        {
            texts[column] = new string[rows];
            for (int i = 0; i < rows; i++)
            {
                texts[column][i] = await ReadTextAsync();
            }
        }
        else if (type is "Int64" or "UInt64" or "Float64")
        {
            int length = checked(rows * sizeof(long));
            await FillAsync(length);
            numbers[column] = numbers[column].Length < rows ? new long[rows] : numbers[column];
            buffer.AsSpan(start, length).CopyTo(MemoryMarshal.AsBytes(numbers[column].AsSpan()));
            start += length;
        }
        else
        {
            throw new DatabaseException(
                DatabaseFault.Setup,
                $"{url.Server} has {DatabaseErrors.Quote($"{name} as {type}")}; use tables that SciTS made.");
        }
    }

    private async ValueTask<string> ReadTextAsync()
    {
        int length = await ReadCountAsync();
        await FillAsync(length);
        start += length;
        return Encoding.UTF8.GetString(buffer, start - length, length);
    }

    private async ValueTask<int> ReadCountAsync()
    {
        for (int count = 0, shift = 0; shift < 28; shift += 7)
        {
            await FillAsync(1);
            byte next = buffer[start++];
            count |= (next & 0x7F) << shift;
            if (next < 0x80)
            {
                return count;
            }
        }

        throw DatabaseErrors.Broken(url);
    }

    private async ValueTask FillAsync(int length)
    {
        if (end - start < length && !await TryFillAsync(length))
        {
            throw DatabaseErrors.Broken(url);
        }
    }

    private async ValueTask<bool> TryFillAsync(int length)
    {
        if (end - start < length)
        {
            byte[] room = buffer.Length < length ? new byte[2 * length] : buffer;
            Buffer.BlockCopy(buffer, start, room, 0, end - start);
            (buffer, start, end) = (room, 0, end - start);
            end += await body.ReadAtLeastAsync(buffer.AsMemory(end), length - end, throwOnEndOfStream: false, cancel);
        }

        return end - start >= length;
    }
}
