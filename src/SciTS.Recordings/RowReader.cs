namespace SciTS.Recordings;

/// <summary>
/// Splits a recording into rows and cells without making a string of any. A quote counts only around a whole cell, so
/// an inch mark cannot swallow the lines after it.
/// </summary>
internal sealed class RowReader(RecordingFile file, char separator) : IDisposable
{
    private const int NeedsMore = -1;

    private readonly StreamReader text = file.OpenText();
    private char[] buffer = new char[64 * 1024];
    private Cell[] cells = new Cell[16];
    private int start;
    private int end;
    private int nextLine = 1;
    private bool atEnd;
    private bool hasQuotes;

    /// <summary>The line on which the row starts.</summary>
    public int Line { get; private set; }

    public int Count { get; private set; }

    /// <summary>Without white space around it. A cell past the row's end is empty.</summary>
    public ReadOnlySpan<char> this[int column] =>
        column < Count ? buffer.AsSpan(cells[column].Start, cells[column].Length).Trim() : default;

    /// <summary>Keeps white space that stands within quotes. Valid until the next row is read.</summary>
    public ReadOnlyMemory<char> Exactly(int column)
    {
        Cell cell = column < Count ? cells[column] : default;
        var content = new ReadOnlyMemory<char>(buffer, cell.Start, cell.Length);
        return cell.IsQuoted ? content : content.Trim();
    }

    /// <returns>The first column from <paramref name="column"/> on that holds anything, or -1.</returns>
    public int FirstFilled(int column)
    {
        while (column < Count && this[column].IsEmpty)
        {
            column++;
        }

        return column < Count ? column : -1;
    }

    public string[] ToArray() => [.. Enumerable.Range(0, Count).Select(column => this[column].ToString())];

    public bool Read()
    {
        Line = nextLine;
        int next;
        while ((next = Split()) == NeedsMore)
        {
            Fill();
        }

        if (next == start)
        {
            return false;
        }

        start = next;
        nextLine += 1 + (hasQuotes ? Unquote() : 0);
        return Line <= RecordingLimits.Lines
            ? true
            : throw file.Findings.Refusal(Line, $"the file has more than the limit of {RecordingLimits.Lines} lines. Split it.");
    }

    public void Dispose() => text.Dispose();

    private static int LineBreaksIn(ReadOnlySpan<char> cell) => cell.Count('\n') + cell.Count('\r') - cell.Count("\r\n");

    /// <returns>Where the next row starts.</returns>
    private int Split()
    {
        (Count, hasQuotes) = (0, false);
        int at = start;
        while ((at = TakeCell(at)) != NeedsMore && at < end && buffer[at] == separator)
        {
            at++;
        }

        // What follows decides whether the cell goes on, and whether a CR is half of a CRLF.
        if (at == NeedsMore || (at + 1 >= end && !atEnd))
        {
            return NeedsMore;
        }

        return at - start > RecordingLimits.LineLength ? throw TooLong()
            : at + 1 < end && buffer[at] == '\r' && buffer[at + 1] == '\n' ? at + 2
            : Math.Min(at + 1, end);
    }

    /// <returns>Where the cell ends.</returns>
    private int TakeCell(int at)
    {
        at = SkipSpaces(at);
        if (at < end && buffer[at] == '"' && TakeQuoted(at + 1) is int after)
        {
            return after;
        }

        int length = buffer.AsSpan(at, end - at).IndexOfAny(separator, '\r', '\n');
        length = length < 0 ? end - at : length;
        Add(new Cell(at, length, IsQuoted: false));
        return at + length;
    }

    /// <returns>Null if text follows the closing quote, which makes both quotes part of the text.</returns>
    private int? TakeQuoted(int first)
    {
        hasQuotes = true;
        int close = Array.IndexOf(buffer, '"', first, end - first);
        while (close >= 0 && close + 1 < end && buffer[close + 1] == '"')
        {
            close = Array.IndexOf(buffer, '"', close + 2, end - close - 2);
        }

        if (close < 0)
        {
            return atEnd ? throw Unclosed() : NeedsMore;
        }

        int after = SkipSpaces(close + 1);
        if (after == end || buffer[after] == separator || buffer[after] is '\r' or '\n')
        {
            Add(new Cell(first, close - first, IsQuoted: true));
            return after;
        }

        return buffer.AsSpan(first, close - first).ContainsAny('\r', '\n') ? throw Unclosed() : null;
    }

    private int SkipSpaces(int at)
    {
        while (at < end && buffer[at] == ' ')
        {
            at++;
        }

        return at;
    }

    private void Add(Cell cell)
    {
        if (Count == cells.Length)
        {
            Array.Resize(ref cells, Count < RecordingLimits.Columns
                ? Math.Min(2 * Count, RecordingLimits.Columns)
                : throw file.Findings.Refusal(Line, $"the row has more than the limit of {RecordingLimits.Columns} columns. "
                    + "Split the file, or save it with the columns time, sensor and value."));
        }

        cells[Count++] = cell;
    }

    /// <summary>Turns each doubled quote into one, in place.</summary>
    /// <returns>The line breaks within the row's cells.</returns>
    private int Unquote()
    {
        int breaks = 0;
        foreach (ref Cell cell in cells.AsSpan(0, Count))
        {
            Span<char> content = buffer.AsSpan(cell.Start, cell.Length);
            if (cell.IsQuoted && content.ContainsAny('"', '\r', '\n'))
            {
                breaks += LineBreaksIn(content);
                int length = 0;
                for (int from = 0; from < content.Length; from += content[from] == '"' ? 2 : 1)
                {
                    content[length++] = content[from];
                }

                cell = cell with { Length = length };
            }
        }

        return breaks;
    }

    private void Fill()
    {
        const int Largest = RecordingLimits.LineLength + 2;
        buffer.AsSpan(start, end - start).CopyTo(buffer);
        (start, end) = (0, end - start);
        if (end == buffer.Length)
        {
            Array.Resize(ref buffer, end < Largest ? Math.Min(4 * end, Largest) : throw TooLong());
        }

        try
        {
            end += text.ReadBlock(buffer.AsSpan(end));
            atEnd = end < buffer.Length;
        }
        catch (InvalidDataException)
        {
            throw file.Damaged();
        }
    }

    private BadInputException Unclosed() =>
        file.Findings.Refusal(Line, "a cell starts with a quote (\") that is never closed. Close it, or remove it.");

    private BadInputException TooLong() => file.Findings.Refusal(
        Line,
        $"the line is longer than the limit of {RecordingLimits.LineLength} characters. "
        + (hasQuotes ? "Is a quote (\") never closed?" : "Is this a CSV file?"));

    private readonly record struct Cell(int Start, int Length, bool IsQuoted);
}
