using System.Collections;
using System.Globalization;
using System.Net.Sockets;
using System.Numerics;
using System.Runtime.InteropServices;

namespace SciTS.Databases.DuckDb;

/// <summary>What a message on a sharing socket is. Each request is answered by any rows, and then Done or Failed.</summary>
internal enum SharingMessage : byte
{
    Execute,
    Read,
    Append,
    Row,
    Done,
    Failed,
}

/// <summary>One end of a sharing socket. Its calls block, so each end has a thread of its own.</summary>
internal sealed class SharingWire : IDisposable
{
    /// <summary>Both ends begin with it. Raise it when a message changes.</summary>
    public const string Greeting = "SciTS DuckDB sharing 1";

    private const int BufferSize = 64 * 1024;

    /// <summary>A cell starts with the place of its type in this list. A list starts with the place after the last.</summary>
    private static readonly Type[] Types =
    [
        typeof(DBNull), typeof(long), typeof(double), typeof(DateTime), typeof(string), typeof(int), typeof(uint), typeof(bool),
        typeof(ulong), typeof(short), typeof(ushort), typeof(byte), typeof(sbyte), typeof(float), typeof(decimal),
        typeof(BigInteger), typeof(DateTimeOffset),
    ];

    private readonly Socket socket;

    public SharingWire(Socket socket)
    {
        this.socket = socket;
        var stream = new NetworkStream(socket);
        Reader = new BinaryReader(new BufferedStream(stream, BufferSize));
        Writer = new BinaryWriter(new BufferedStream(stream, BufferSize));
    }

    public BinaryReader Reader { get; }

    public BinaryWriter Writer { get; }

    /// <summary>A client sends nothing while it waits for an answer, so then this means that it has gone.</summary>
    public bool IsReadable => socket.Poll(0, SelectMode.SelectRead);

    /// <returns>Whether the other end speaks the same version.</returns>
    public bool Greet()
    {
        Writer.Write(Greeting);
        Writer.Flush();
        return Reader.ReadString() == Greeting;
    }

    public void Write(SharingMessage message) => Writer.Write((byte)message);

    public SharingMessage ReadMessage() => (SharingMessage)Reader.ReadByte();

    public void WriteCells(object[] cells)
    {
        Writer.Write7BitEncodedInt(cells.Length);
        foreach (object cell in cells)
        {
            WriteCell(cell);
        }
    }

    public object[] ReadCells()
    {
        object[] cells = new object[Reader.Read7BitEncodedInt()];
        for (int i = 0; i < cells.Length; i++)
        {
            cells[i] = ReadCell();
        }

        return cells;
    }

    public static byte[] Pack(SampleBatch batch) =>
        [.. MemoryMarshal.AsBytes(batch.Times), .. MemoryMarshal.AsBytes(batch.Sensors), .. MemoryMarshal.AsBytes(batch.Values)];

    public void ReadPacked(SampleBatch batch, int count)
    {
        batch.Resize(count);
        Reader.BaseStream.ReadExactly(MemoryMarshal.AsBytes(batch.Times));
        Reader.BaseStream.ReadExactly(MemoryMarshal.AsBytes(batch.Sensors));
        Reader.BaseStream.ReadExactly(MemoryMarshal.AsBytes(batch.Values));
    }

    public void Dispose() => socket.Dispose();

    private void WriteCell(object? cell)
    {
        if (cell is IList list)
        {
            Writer.Write((byte)Types.Length);
            WriteType(list.GetType().GetElementType() ?? list.GetType().GetGenericArguments()[0]);
            WriteCells([.. list.Cast<object>()]);
            return;
        }

        WriteType(cell?.GetType() ?? typeof(DBNull));
        switch (cell)
        {
            case null or DBNull:
                break;
            case long whole:
                Writer.Write(whole);
                break;
            case double number:
                Writer.Write(number);
                break;
            case DateTime time:
                Writer.Write(time.ToBinary());
                break;
            case DateTimeOffset time:
                Writer.Write(time.UtcTicks);
                break;
            default:
                Writer.Write(Convert.ToString(cell, CultureInfo.InvariantCulture)!);
                break;
        }
    }

    private void WriteType(Type type) => Writer.Write(Array.IndexOf(Types, type) is >= 0 and int place
        ? (byte)place
        : throw new NotSupportedException($"a value of the type {type.Name} cannot be sent to or from a gateway"));

    private object ReadCell()
    {
        int place = Reader.ReadByte();
        return Types.ElementAtOrDefault(place) switch
        {
            null => ReadList(),
            Type type when type == typeof(DBNull) => DBNull.Value,
            Type type when type == typeof(long) => Reader.ReadInt64(),
            Type type when type == typeof(double) => Reader.ReadDouble(),
            Type type when type == typeof(DateTime) => DateTime.FromBinary(Reader.ReadInt64()),
            Type type when type == typeof(DateTimeOffset) => new DateTimeOffset(Reader.ReadInt64(), TimeSpan.Zero),
            Type type when type == typeof(BigInteger) => BigInteger.Parse(Reader.ReadString(), CultureInfo.InvariantCulture),
            Type type => Convert.ChangeType(Reader.ReadString(), type, CultureInfo.InvariantCulture),
        };
    }

    private Array ReadList()
    {
        Type type = Types[Reader.ReadByte()];
        object[] items = ReadCells();
        var list = Array.CreateInstance(type, items.Length);
        items.CopyTo(list, 0);
        return list;
    }
}
