using SciTS.Configuration.Text;

namespace SciTS.Recordings;

/// <param name="Unit">Empty if the file gives none.</param>
public sealed record RecordedSensor(string Name, string Unit);

/// <summary>Numbers a recording's sensors in the order of their first samples.</summary>
internal sealed class SensorList(
    RecordedTable table, ColumnRoles columns, RecordingOptions options, RecordingDiagnostics diagnostics)
{
    private readonly List<RecordedSensor> sensors = [];
    private readonly Dictionary<string, int> byName = [];
    private readonly HashSet<string> namesInAnyCase = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<CellKey, SensorCell> byCell = [];
    private readonly int?[] byColumn = new int?[table.Width];
    private char[] soughtName = [];
    private SensorCell last = new("", Column: -1, Number: -1);

    public IReadOnlyList<RecordedSensor> All => sensors;

    /// <summary>The sensor whose value stands in this column of the row.</summary>
    public int NumberOf(RowReader row, int column)
    {
        if (columns.Sensor is not int names)
        {
            byColumn[column] ??= Add(CsvOutput.Unguard(table.Header![column]), row, column);
            return byColumn[column]!.Value;
        }

        // Most files name their sensors in the same order again and again, and comparing is quicker than hashing.
        ReadOnlySpan<char> cell = row.Exactly(names);
        if (last.Next is not SensorCell next || next.Column != column || !cell.SequenceEqual(next.Cell))
        {
            next = Find(cell, column) ?? Enter(cell.ToString(), row, column);
            last.Next = next;
        }

        last = next;
        return next.Number;
    }

    private SensorCell? Find(ReadOnlySpan<char> cell, int column)
    {
        if (soughtName.Length < cell.Length)
        {
            soughtName = new char[2 * cell.Length];
        }

        cell.CopyTo(soughtName);
        return byCell.GetValueOrDefault(new CellKey(soughtName.AsMemory(0, cell.Length), column));
    }

    private SensorCell Enter(string cell, RowReader row, int column)
    {
        string name = CsvOutput.Unguard(cell) + (columns.Values.Length == 1 ? "" : $".{table.Header![column]}");
        var entry = new SensorCell(cell, column, Add(name, row, column));
        byCell[new CellKey(cell.AsMemory(), column)] = entry;
        return entry;
    }

    private int Add(string name, RowReader row, int column)
    {
        if (byName.TryGetValue(name, out int number))
        {
            return number;
        }

        CheckLimits(name, row.Line);
        if (!namesInAnyCase.Add(name) && namesInAnyCase.TryGetValue(name, out string? other))
        {
            diagnostics.Note("case", row.Line, $"{Phrases.Quote(name)} and {Phrases.Quote(other)} differ in letter case, "
                + "so they are two sensors.");
        }

        string unit = UnitOf(row, column);
        CheckDecoded(name, row.Line);
        CheckDecoded(unit, row.Line);
        byName[name] = sensors.Count;
        sensors.Add(new RecordedSensor(name, unit));
        return sensors.Count - 1;
    }

    private string UnitOf(RowReader row, int column)
    {
        string? unit = columns.Unit is int units ? row[units].ToString() : table.Units?[column].Trim('[', ']');
        return unit is null or "-" or { Length: > RecordingLimits.NameLength } ? "" : unit;
    }

    private void CheckLimits(string name, int line)
    {
        if (name.Length > RecordingLimits.NameLength)
        {
            throw diagnostics.Refusal(line, $"the name {Phrases.Quote(name)} is longer than the limit of "
                + $"{RecordingLimits.NameLength} characters. Shorten it.");
        }

        if (sensors.Count == RecordingLimits.Sensors)
        {
            throw diagnostics.Refusal(line, $"the file has more than the limit of {RecordingLimits.Sensors} sensors. Split it.");
        }
    }

    /// <summary>Two names that lost their letters could become one sensor.</summary>
    private void CheckDecoded(string text, int line)
    {
        if (options.Encoding is not null && text.Contains(TextDecoder.Undecodable))
        {
            throw diagnostics.Refusal(line, $"{Phrases.Quote(text)} has bytes that are not {options.Encoding.WebName}. "
                + $"Give the file's own encoding with {options.EncodingAdvice}.");
        }
    }

    private sealed record SensorCell(string Cell, int Column, int Number)
    {
        /// <summary>What came after this one the last time.</summary>
        public SensorCell? Next { get; set; }
    }

    /// <summary>Finds a name without making a string of it.</summary>
    private readonly record struct CellKey(ReadOnlyMemory<char> Name, int Column)
    {
        public bool Equals(CellKey other) => Column == other.Column && Name.Span.SequenceEqual(other.Name.Span);

        public override int GetHashCode() => string.GetHashCode(Name.Span) + Column;
    }
}
