namespace SciTS.Databases.ClickHouse;

/// <summary>
/// Rows with text as one Native block. Unlike a format of rows, one that is cut short can never pass for whole.
/// </summary>
internal static class NativeBlock
{
    public static ArraySegment<byte> Of(SensorEvent[] events) => Encode(
        events,
        ("time", "DateTime64(6, 'UTC')", (output, row) => output.Write(row.Time)),
        ("sensor_id", "Int64", (output, row) => output.Write(row.Sensor)),
        ("kind", "String", (output, row) => output.Write(row.Kind)),
        ("status", "UInt32", (output, row) => output.Write(row.Status)),
        ("text", "String", (output, row) => output.Write(row.Text)));

    public static ArraySegment<byte> Of(SensorInfo[] sensors) => Encode(
        sensors,
        ("sensor_id", "Int64", (output, row) => output.Write(row.Id)),
        ("name", "String", (output, row) => output.Write(row.Name)),
        ("source", "String", (output, row) => output.Write(row.Source)),
        ("node", "String", (output, row) => output.Write(row.Node)),
        ("unit", "String", (output, row) => output.Write(row.Unit)));

    /// <summary>BinaryWriter's counts, strings and numbers are those of the format.</summary>
    public static ArraySegment<byte> Encode<T>(
        T[] rows, params (string Name, string Type, Action<BinaryWriter, T> Write)[] columns)
    {
        using var block = new MemoryStream();
        using var output = new BinaryWriter(block);
        output.Write7BitEncodedInt(columns.Length);
        output.Write7BitEncodedInt(rows.Length);
        foreach ((string name, string type, Action<BinaryWriter, T> write) in columns)
        {
            output.Write(name);
            output.Write(type);
            Array.ForEach(rows, row => write(output, row));
        }

        return new ArraySegment<byte>(block.GetBuffer(), 0, (int)block.Length);
    }
}
