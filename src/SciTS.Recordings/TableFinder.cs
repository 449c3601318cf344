namespace SciTS.Recordings;

/// <summary>Finds the separator, the header and the column of times, by trying each separator on the first rows.</summary>
internal sealed class TableFinder
{
    private const int EnoughCharacters = 500_000;
    private const int RowsPastEnough = 3;

    /// <summary>The comma comes last, as it is the likeliest to stand within another separator's cells.</summary>
    private static readonly char[] Separators = ['\t', ';', '|', ','];

    private readonly RecordingFile file;
    private readonly RecordingOptions options;
    private readonly char separator;
    private readonly List<HeadRow> head = [];

    /// <summary>What ended the reading of the head early, which may only show that the separator is wrong.</summary>
    private readonly BadInputException? refusal;

    private TableFinder(RecordingFile file, RecordingOptions options, char separator)
    {
        (this.file, this.options, this.separator) = (file, options, separator);
        using var row = new RowReader(file, separator);
        try
        {
            int characters = 0;
            int spare = RowsPastEnough;
            while (spare > 0 && row.Read() && row.Line <= RecordingLimits.HeadLines)
            {
                if (row.FirstFilled(0) >= 0)
                {
                    head.Add(new HeadRow(row.Line, row.ToArray()));
                    spare -= characters > EnoughCharacters ? 1 : 0;
                    characters += head[^1].Cells.Sum(cell => cell.Length + 1);
                }
            }

            IsWholeFile = row.Line <= RecordingLimits.HeadLines;
        }
        catch (BadInputException error)
        {
            refusal = error;
        }
    }

    private bool IsWholeFile { get; }

    public static RecordedTable Find(RecordingFile file, RecordingOptions options)
    {
        TableFinder[] finders = Array.ConvertAll(Separators, separator => new TableFinder(file, options, separator));
        (TableFinder finder, RecordedTable? table) = finders
            .Select(finder => (Finder: finder, Table: finder.FindTable()))
            .MaxBy(found => (found.Table is not null, found.Table?.Header is not null, found.Table?.FirstRows.Length));
        if (table is null)
        {
            throw finders.Select(each => each.refusal).FirstOrDefault(error => error is not null)
                ?? finders.Select(each => each.ExplainTimes()).FirstOrDefault(error => error is not null)
                ?? finder.ExplainAbsence();
        }

        if (finder.refusal is not null)
        {
            throw finder.refusal;
        }

        finder.NoteSkipped(table);
        return table;
    }

    private static bool IsDate(string cell) =>
        TimeText.TryRead(cell, out WrittenTime time) && time.CanBeADate
        && (EpochNumber.Read(cell) is null || time.Date.First is >= 1970 and < 2100);

    private static bool NamesTime(HeadRow row, int column) => row.Cells.Length > 1 && Headings.IsTime(row[column]);

    /// <summary>A column of days, which must not win over a timestamp beside it.</summary>
    private static bool IsNamedAndLacksClock(RecordedTable table) =>
        table is { Header: not null, ClockColumn: null } && NamesTime(table.Header, table.TimeColumn)
        && TimeText.TryRead(table.FirstRows[0][table.TimeColumn], out WrittenTime time) && time.Clock is null;

    private bool IsEpoch(string cell) =>
        EpochNumber.Read(cell) is decimal number && (options.TimeUnit ?? EpochNumber.UnitOf(number)) is not null;

    /// <summary>With a stated unit any number can be a time, and then a capital T is more likely a temperature.</summary>
    private bool IsCalledTime(string heading) =>
        Headings.IsTime(heading)
        && (options.TimeUnit is null || heading is not (['T'] or ['T', ' ' or '_' or '-' or '(' or '[', ..]));

    private RecordedTable? FindTable()
    {
        int width = head.Count == 0 ? 0 : head.Max(row => row.Cells.Length);
        HeadRow[] rows = [.. head.Where(row => row.Cells.Length > 1)];

        // A value can look like an epoch time, so such a column must be the first, or be called a time.
        int[] columns = [.. Enumerable.Range(0, width).Where(column => column == 0 || rows.Any(row =>
            column < row.Cells.Length && (IsCalledTime(row[column]) || IsDate(row[column]))))];
        RecordedTable[] tables =
            [.. columns.Take(RecordingLimits.HeadLines).Select(column => TableAround(rows, column)).OfType<RecordedTable>()];
        if (tables.Length == 0)
        {
            return BareHeader();
        }

        return tables
            .Where(table => 2 * table.FirstRows.Length >= tables.Max(other => other.FirstRows.Length))
            .MaxBy(table => (
                table.Header is not null && NamesTime(table.Header, table.TimeColumn),
                !IsNamedAndLacksClock(table),
                IsDate(table.FirstRows[0][table.TimeColumn]),
                table.ClockColumn is not null || table.FirstRows[0][table.TimeColumn].Contains(':'),
                -table.TimeColumn));
    }

    private RecordedTable? TableAround(HeadRow[] rows, int column)
    {
        int namedOn = Array.Find(rows, row => NamesTime(row, column))?.Line ?? 0;
        HeadRow[] timed = [.. rows.Where(row => row.Line > namedOn && (IsDate(row[column]) || IsEpoch(row[column])))];
        if (timed.Length == 0)
        {
            return null;
        }

        int width = timed.Max(row => row.Cells.Length);
        HeadRow? header = rows
            .Where(row => row.Line < timed[0].Line && row.Width > (row[0].Length > 0 && column == 0 ? 1 : 0))
            .Where(row => NamesTime(row, column) || (!row[0].StartsWith('#') && (column > 0 || 2 * row.Width > width)))
            .MaxBy(row => (
                NamesTime(row, column),
                row.Width <= width,
                row.Cells.Count(cell => cell.Length > 0 && !NumberText.IsNumber(cell)),
                row.Line));
        HeadRow? under = header is null ? null : head.Find(row => row.Line > header.Line);
        bool hasUnits = under is not null && under.Line < timed[0].Line && under.Width > 1
            && !under.Cells.Any(cell => NumberText.IsNumber(cell));
        return new RecordedTable(file, separator, column, header, hasUnits ? under : null, timed)
        {
            ClockColumn = FindClock(header, timed, column),
            HasCompactDates = options.TimeUnit is null && timed.Any(row => EpochNumber.Read(row[column]) is not null)
                && timed.All(row => IsDate(row[column])),
        };
    }

    private static int? FindClock(HeadRow? header, HeadRow[] timed, int dateColumn)
    {
        bool areBareDates = timed.All(row => TimeText.TryRead(row[dateColumn], out WrittenTime time) && time.Clock is null);
        return new[] { dateColumn + 1, dateColumn - 1 }
            .Where(column => areBareDates && column >= 0 && 2 * timed.Count(row => HoldsClock(row, column)) > timed.Length)
            .Select(column => (int?)column)
            .FirstOrDefault();

        // 130509 could be a value, so it needs a heading that says otherwise.
        bool HoldsClock(HeadRow row, int column) =>
            (row[column].Contains(':') || (row[column].Length == 6 && header is not null && NamesTime(header, column)))
            && TimeText.TryRead($"2000-01-01 {row[column]}", out _);
    }

    /// <summary>An export of a range without samples.</summary>
    private RecordedTable? BareHeader()
    {
        if (!IsWholeFile || head is not [.., HeadRow last] || !IsHeader(last) || head.Count(IsHeader) > 1)
        {
            return null;
        }

        int timeColumn = Array.FindIndex(last.Cells, Headings.IsTime);
        return new RecordedTable(file, separator, timeColumn, last, Units: null, FirstRows: []);
    }

    private static bool IsHeader(HeadRow row) => row.Width > 1 && row.Cells.Any(Headings.IsTime);

    private void NoteSkipped(RecordedTable table)
    {
        if (table.Header is HeadRow header && head[0].Line < header.Line)
        {
            file.Diagnostics.Note("title", header.Line, "this is taken for the header, and the lines above it are passed over.");
        }

        if (table.Units is HeadRow units)
        {
            file.Diagnostics.Note("units", units.Line, "this row is taken for the columns' units.");
        }

        if (table.HasCompactDates && table.FirstRows[0] is var first && IsEpoch(first[table.TimeColumn]))
        {
            file.Diagnostics.Note("compact", first.Line, $"{Phrases.Quote(first[table.TimeColumn])} is read as year, "
                + $"month, day and hour. If it counts from 1970, give {options.Advice(TimeUnit.S, TimeUnit.Ms)}.");
        }
    }

    /// <summary>For a file that has a table, but no times that can be read.</summary>
    private BadInputException? ExplainTimes()
    {
        HeadRow? header = head.FindLast(IsHeader) ?? head.Find(row => row.Width > 1);
        int column = Math.Max(0, Array.FindIndex(header?.Cells ?? [], Headings.IsTime));
        HeadRow[] rows = [.. head.Where(row => row.Line > header?.Line && row.Width > 1)];
        if (Array.Find(rows, row => EpochNumber.Read(row[column]) is not null) is HeadRow counted)
        {
            return file.Diagnostics.Refusal(counted.Line, $"the time {Phrases.Quote(counted[column])} is ambiguous. "
                + $"If it counts from 1970, name its unit, as in {options.Advice(TimeUnit.S)}; "
                + $"for a spreadsheet's days, give {options.Advice(TimeUnit.Excel)}.");
        }

        return rows is [var first, ..]
            ? file.Diagnostics.Refusal(first.Line, $"{Phrases.Quote(first[column])} is not a time, and no column has any. "
                + "Write times such as 2022-01-31T12:00:00Z, 31.01.2022 12:00 or 1643630400.")
            : null;
    }

    private BadInputException ExplainAbsence() => head.Count == 0 && IsWholeFile
        ? file.Diagnostics.Refusal(1, "the file is empty.")
        : file.Diagnostics.Refusal(1, $"no table starts in the first {RecordingLimits.HeadLines} lines. It needs a header, "
            + "a column of times and one of values, with commas, semicolons or tabs between them.");
}
