namespace SciTS.Recordings;

/// <summary>One of a recording's first rows.</summary>
internal sealed record HeadRow(int Line, string[] Cells)
{
    /// <summary>A cell past the row's end is empty.</summary>
    public string this[int column] => column < Cells.Length ? Cells[column] : "";

    /// <summary>Without the empty cells at its end.</summary>
    public int Width => Array.FindLastIndex(Cells, cell => cell.Length > 0) + 1;
}

/// <summary>Where in a recording its table is.</summary>
/// <param name="Header">Null if the file has none.</param>
/// <param name="Units">A row of units under the header.</param>
/// <param name="FirstRows">The rows near the start that have a time.</param>
internal sealed record RecordedTable(
    RecordingFile File, char Separator, int TimeColumn, HeadRow? Header, HeadRow? Units, HeadRow[] FirstRows)
{
    /// <summary>The time of day, where the time's column has only the date.</summary>
    public int? ClockColumn { get; init; }

    /// <summary>Whether a time of digits alone is a date such as 20240131, and not a count since 1970.</summary>
    public bool HasCompactDates { get; init; }

    public int Width { get; } = Header?.Cells.Length ?? FirstRows[0].Cells.Length;

    /// <summary>A reader whose next row is the first under the header.</summary>
    public RowReader OpenRows()
    {
        var rows = new RowReader(File, Separator);
        int lastSkipped = (Units ?? Header)?.Line ?? 0;
        bool hasMore = true;
        while (hasMore && rows.Line < lastSkipped)
        {
            hasMore = rows.Read();
        }

        return rows;
    }
}
