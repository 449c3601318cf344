namespace SciTS.Recordings;

/// <summary>Tells from a table's header and first rows which columns hold sensors, values and units.</summary>
internal sealed class ColumnRoleFinder(RecordedTable table, RecordingOptions options)
{
    private static readonly HashSet<string> Blanks = new(StringComparer.OrdinalIgnoreCase)
    {
        "", "-", "--", "?", "na", "n/a", "nan", "null", "none", "inf", "-inf", "infinity", "-infinity", "#n/a", "#div/0!",
    };

    private readonly RecordingDiagnostics diagnostics = table.File.Diagnostics;
    private readonly int[] others =
        [.. Enumerable.Range(0, table.Width).Where(column => column != table.TimeColumn && column != table.ClockColumn)];

    private int Line => table.Header?.Line ?? table.FirstRows[0].Line;

    public ColumnRoles Find()
    {
        if (table.Header is null)
        {
            return WithoutHeader();
        }

        int[] named = Array.FindAll(others, column => Heading(column).Length > 0);
        if (named.Length == 0)
        {
            throw diagnostics.Refusal(Line, "the header names no column of values. Add the sensors' names.");
        }

        if (options.Layout == Layout.Wide || FindSensor(named) is not int sensor)
        {
            RefuseDuplicateNames(named);
            return new ColumnRoles(Sensor: null, others, Unit: null);
        }

        return BesideSensor(sensor, [.. named.Where(column => column != sensor)]);
    }

    private static int? First(int[] columns, Predicate<int> matches) =>
        Array.FindIndex(columns, matches) is >= 0 and int place ? columns[place] : null;

    private ColumnRoles BesideSensor(int sensor, int[] rest)
    {
        if (rest.Length == 0)
        {
            throw diagnostics.Refusal(
                Line, $"there is a column of sensors, but none of values. Add it, or give {options.Advice(Layout.Wide)}.");
        }

        int[] numbers = Array.FindAll(rest, column => !IsText(column) && !Headings.IsRemark(Heading(column)));
        int[] values = numbers.Length > 0 ? numbers : rest[..1];
        if (First(rest, column => Headings.IsValue(Heading(column))) is int value)
        {
            values = [value];
        }

        RefuseDuplicateNames(values);
        int? unit = First([.. rest.Except(values)], column => Headings.IsUnit(Heading(column)));
        IEnumerable<int> unread = others.Except([sensor, unit ?? sensor, .. values]);
        NoteUnread([.. unread.Where(column => Heading(column).Length > 0 || CellsOf(column).Any())]);
        return new ColumnRoles(sensor, values, unit);
    }

    private ColumnRoles WithoutHeader()
    {
        int[] filled = Array.FindAll(others, column => CellsOf(column).Any());
        if (filled is [int sensor, int value] && (options.Layout == Layout.Long || (options.Layout is null && IsText(sensor))))
        {
            return new ColumnRoles(sensor, [value], Unit: null);
        }

        throw diagnostics.Refusal(Line, "the table has no header. Add a line that names the columns, such as time,sensor,value.");
    }

    private int? FindSensor(int[] named)
    {
        int? value = First(named, column => Headings.IsValue(Heading(column)));
        int? called = First(named, column => Headings.IsSensor(Heading(column)) && (value is not null || IsText(column)))
            ?? First(named, column => Headings.IsLabel(Heading(column)) && IsText(column) && !IsRowId(column));
        if (called is not null)
        {
            return called;
        }

        // Remarks follow the values, and names of sensors come before them.
        int[] numbers = Array.FindAll(named, column => !IsText(column));
        int lastValue = value ?? numbers.LastOrDefault();
        int? suspect = First(named, column => CouldName(column) && (column < lastValue || TellsRowsApart(column)));
        if (options.Layout == Layout.Long)
        {
            return suspect ?? First(named, IsText) ?? named[0];
        }

        if (suspect is not int sensor)
        {
            return null;
        }

        if (value is not null || TellsRowsApart(sensor)
            || (Headings.IsSensor(Heading(sensor)) && Headings.IsId(Heading(sensor))))
        {
            return sensor;
        }

        if (!IsText(sensor) && numbers.Count(column => column != sensor) > 1)
        {
            return null;
        }

        throw diagnostics.Refusal(
            Line,
            $"the column {Phrases.Quote(Heading(sensor))} is ambiguous: it may name each row's sensor, or be a sensor itself. "
            + $"Give {options.Advice(Layout.Long, Layout.Wide)}.");
    }

    private bool CouldName(int column)
    {
        if (IsRowId(column))
        {
            return false;
        }

        string heading = Heading(column);
        return IsText(column)
            ? !Headings.IsRemark(heading) && !Headings.IsTime(heading) && !TimeText.TryRead(CellsOf(column).First(), out _)
            : (Headings.IsSensor(heading) || Headings.IsLabel(heading)) && string.Concat(CellsOf(column)).All(char.IsAsciiDigit);
    }

    /// <summary>As a database's export starts with one.</summary>
    private bool IsRowId(int column) =>
        column < table.TimeColumn && Heading(column).Equals("id", StringComparison.OrdinalIgnoreCase)
        && CellsOf(column).Distinct().Count() == table.FirstRows.Length;

    /// <summary>Whether many rows share their time, and differ in this column.</summary>
    private bool TellsRowsApart(int column) =>
        4 * table.FirstRows.DistinctBy(TimeOf).Count()
        <= 3 * table.FirstRows.DistinctBy(row => (TimeOf(row), row[column])).Count();

    private (string, string) TimeOf(HeadRow row) => (row[table.TimeColumn], row[table.ClockColumn ?? table.TimeColumn]);

    private string Heading(int column) => table.Header![column];

    private IEnumerable<string> CellsOf(int column) =>
        table.FirstRows.Select(row => row[column]).Where(cell => !Blanks.Contains(cell));

    private bool IsText(int column) => CellsOf(column).Sum(cell => NumberText.IsNumber(cell) ? -1 : 1) > 0;

    private void RefuseDuplicateNames(int[] columns)
    {
        ILookup<string, int> byName = columns.ToLookup(column => CsvOutput.Unguard(Heading(column)));
        if (byName.FirstOrDefault(group => group.Count() > 1) is { } twice)
        {
            throw diagnostics.Refusal(Line, $"columns {twice.First() + 1} and {twice.ElementAt(1) + 1} are both called "
                + $"{Phrases.Quote(twice.Key)}. Give each its own name.");
        }
    }

    private void NoteUnread(int[] columns)
    {
        const int MostNamed = 10;
        if (columns.Length > 0)
        {
            diagnostics.Note("columns", Line, $"the file has a row for each sample, so this passes over "
                + $"{Phrases.Count(columns.Length, "column")}: "
                + $"{string.Join(", ", columns.Take(MostNamed).Select(column => Phrases.Quote(Heading(column))))}.");
        }
    }
}
