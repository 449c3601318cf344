namespace SciTS.Recordings;

/// <param name="Unit">Empty if the file gives none.</param>
public sealed record RecordedSensor(string Name, string Unit);

/// <summary>Numbers a recording's sensors in the order of their first samples.</summary>
internal sealed class SensorList(Table table, Columns columns, Findings findings)
{
    private readonly List<RecordedSensor> sensors = [];
    private readonly Dictionary<string, int> byName = [];
    private readonly HashSet<string> namesInAnyCase = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<Key, Entry> byCell = [];
    private readonly int?[] byColumn = new int?[table.Width];
    private Entry last = new("", Column: -1, Number: -1);

    public IReadOnlyList<RecordedSensor> All => sensors;

    /// <summary>The sensor whose value stands in this column of the row.</summary>
    public int NumberOf(RowReader row, int column)
    {
        if (columns.Sensor is not int names)
        {
            return byColumn[column] ??= Add(CsvOutput.Unguard(table.Header![column]), row, column);
        }

        // Most files name their sensors in the same order again and again, and comparing is quicker than hashing.
        ReadOnlyMemory<char> cell = row.Exactly(names);
        if (last.Next is not Entry next || next.Column != column || !cell.Span.SequenceEqual(next.Cell))
        {
            last.Next = next = byCell.GetValueOrDefault(new Key(cell, column)) ?? Enter(cell.ToString(), row, column);
        }

        last = next;
        return next.Number;
    }

    private Entry Enter(string cell, RowReader row, int column)
    {
        string name = CsvOutput.Unguard(cell) + (columns.Values.Length == 1 ? "" : $".{table.Header![column]}");
        return byCell[new Key(cell.AsMemory(), column)] = new Entry(cell, column, Add(name, row, column));
    }

    private int Add(string name, RowReader row, int column)
    {
        if (byName.TryGetValue(name, out int number))
        {
            return number;
        }

        if (name.Length > RecordingLimits.NameLength || sensors.Count == RecordingLimits.Sensors)
        {
            throw findings.Refusal(row.Line, name.Length > RecordingLimits.NameLength
                ? $"the name {Findings.Quote(name)} is longer than the limit of {RecordingLimits.NameLength} characters. Shorten it."
                : $"the file has more than the limit of {RecordingLimits.Sensors} sensors. Split it.");
        }

        if (!namesInAnyCase.Add(name) && namesInAnyCase.TryGetValue(name, out string? other))
        {
            findings.Note(
                "case", row.Line, $"{Findings.Quote(name)} and {Findings.Quote(other)} differ in letter case, so they are two sensors.");
        }

        string unit = columns.Unit is int units ? row[units].ToString() : table.Units?[column].Trim('[', ']') ?? "";
        sensors.Add(new RecordedSensor(name, unit == "-" || unit.Length > RecordingLimits.NameLength ? "" : unit));
        return byName[name] = sensors.Count - 1;
    }

    private sealed record Entry(string Cell, int Column, int Number)
    {
        /// <summary>What came after this one the last time.</summary>
        public Entry? Next { get; set; }
    }

    /// <summary>Finds a name without making a string of it.</summary>
    private readonly record struct Key(ReadOnlyMemory<char> Name, int Column)
    {
        public bool Equals(Key other) => Column == other.Column && Name.Span.SequenceEqual(other.Name.Span);

        public override int GetHashCode() => string.GetHashCode(Name.Span) + Column;
    }
}
