namespace SciTS.Recordings;

/// <param name="Time">UTC microseconds, from 1970 to 2199.</param>
/// <param name="Value">Finite.</param>
/// <param name="Sensor">Its place in <see cref="RecordingReader.Sensors"/>.</param>
public readonly record struct RecordedSample(long Time, double Value, int Sensor, int Line);

/// <summary>
/// Streams the samples of a CSV recording in the order of the file, repeats included. A file that is ambiguous, damaged
/// or past a limit ends in a <see cref="BadInputException"/>, which can come as late as its last line.
/// </summary>
public sealed class RecordingReader : IDisposable
{
    private readonly RecordingOptions options;
    private readonly RecordingFile file;
    private readonly RecordedTable table;
    private readonly ColumnRoles columns;
    private readonly TimeReader times;
    private readonly NumberReader numbers;
    private readonly SensorList sensors;
    private readonly RowReader row;
    private long time;
    private int nextValue;

    /// <summary>Reads as far as it must to know the columns.</summary>
    public RecordingReader(string path, RecordingOptions options)
    {
        this.options = options;
        file = new RecordingFile(path, options.Encoding);
        try
        {
            table = TableFinder.Find(file, options);
            columns = new ColumnRoleFinder(table, options).Find();
            times = new TimeReader(table, options, Diagnostics);
            numbers = new NumberReader(table, columns.Values, options, Diagnostics);
            sensors = new SensorList(table, columns, options, Diagnostics);
            row = table.OpenRows();
            nextValue = columns.Values.Length;
        }
        catch
        {
            file.Dispose();
            throw;
        }
    }

    /// <summary>The sensors of the samples so far, in the order of their first ones.</summary>
    public IReadOnlyList<RecordedSensor> Sensors => sensors.All;

    /// <summary>Complete once <see cref="Read"/> has returned false. Whoever reads a recording shows its warnings.</summary>
    public RecordingDiagnostics Diagnostics => file.Diagnostics;

    /// <summary>The file's size in bytes, or 0 for a pipe.</summary>
    public long Length => file.Length;

    /// <summary>About how many of those bytes have been read.</summary>
    public long Position => file.Position;

    public bool Read(out RecordedSample sample)
    {
        while (HasValuesLeft() || NextRow())
        {
            int column = columns.Values[nextValue++];
            ReadOnlySpan<char> cell = row[column];
            if (cell.IsEmpty)
            {
                Diagnostics.EmptyCells += IsNameless(column) ? 0 : 1;
            }
            else if (IsNameless(column))
            {
                Diagnostics.Unusable(row.Line, column, cell, "has no name in the header");
            }
            else if (numbers.TryRead(cell, row.Line, column, out double value))
            {
                sample = new RecordedSample(time, value, sensors.NumberOf(row, column), row.Line);
                return true;
            }
        }

        if (file.HasWindows1252)
        {
            Diagnostics.Note("encoding", 0, "the text is not UTF-8, so it is read as Windows-1252. "
                + $"If names look wrong, give {options.EncodingAdvice}.");
        }

        sample = default;
        return false;
    }

    public void Dispose()
    {
        row.Dispose();
        file.Dispose();
    }

    /// <summary>Stops at the row's end, so that many short rows under a wide header cost no more than their length.</summary>
    private bool HasValuesLeft() => nextValue < columns.Values.Length && columns.Values[nextValue] < row.Count;

    private bool IsNameless(int column) => table.Header?[column].Length == 0;

    private bool NextRow()
    {
        while (row.Read())
        {
            if (row.FirstFilled(0) >= 0 && IsUsable())
            {
                nextValue = 0;
                return true;
            }
        }

        nextValue = columns.Values.Length;
        return false;
    }

    private bool IsUsable()
    {
        ReadOnlySpan<char> sensor = columns.Sensor is int names ? row.Exactly(names) : default;
        if (times.Read(row, sensor, out time) is string complaint)
        {
            if (!IsHeaderAgain())
            {
                Diagnostics.Unusable(row.Line, table.TimeColumn, times.CellOf(row), complaint);
            }

            return false;
        }

        // A separator too many, such as a decimal comma without quotes, has shifted the cells.
        if (row.FirstFilled(table.Width) is >= 0 and int extra)
        {
            Diagnostics.Unusable(row.Line, extra, row[extra], "lies past the header's last column, so its row is left out");
            return false;
        }

        if (columns.Sensor is int column && sensor.IsEmpty)
        {
            Diagnostics.Unusable(row.Line, column, sensor, "names no sensor, so its row is left out");
            return false;
        }

        bool isShort = row.Count <= columns.Values[^1] && row.Count < (table.Header?.Width ?? table.Width);
        if (isShort && !Diagnostics.HasNote("short"))
        {
            Diagnostics.Note("short", row.Line, "this row ends before the last column. "
                + "In such rows, the cells at the end are taken to be empty.");
        }

        return true;
    }

    /// <summary>Files that were joined end to end repeat their header.</summary>
    private bool IsHeaderAgain()
    {
        if (table.Header is not HeadRow header || header[table.TimeColumn].Length == 0 || row.Count == 1
            || !row[table.TimeColumn].TrimStart('\uFEFF').Equals(header[table.TimeColumn], StringComparison.OrdinalIgnoreCase))
        {
            return false;
        }

        var again = new HeadRow(row.Line, row.ToArray());
        bool isSame = again.Width == header.Width && Enumerable.Range(0, header.Width).All(
            column => again[column].TrimStart('\uFEFF').Equals(header[column], StringComparison.OrdinalIgnoreCase));
        if (!isSame)
        {
            throw Diagnostics.Refusal(row.Line, $"this header differs from the one on line {header.Line}. Split the file here.");
        }

        return true;
    }
}
