namespace SciTS.Recordings;

/// <summary>Reads the time of each row of a recording, and settles for the whole file what a cell leaves open.</summary>
internal sealed class TimeReader(RecordedTable table, RecordingOptions options, RecordingDiagnostics diagnostics)
{
    private const int Longest = 80;

    private readonly LocalTimeResolver? clock = options.TimeZone is null ? null : new LocalTimeResolver(options, diagnostics);
    private readonly char[] joined = new char[Longest];
    private readonly char[] lastCell = new char[Longest];
    private int lastLength;
    private Moment? last;
    private DateOrder? order = options.DateOrder;
    private TimeUnit? unit = options.TimeUnit;

    /// <param name="sensor">The row's sensor in a long file, which tells a repeated hour from the next sensor.</param>
    /// <returns>Null, or what is wrong with the time.</returns>
    public string? Read(RowReader row, ReadOnlySpan<char> sensor, out long time)
    {
        time = 0;
        ReadOnlySpan<char> cell = CellOf(row);

        // A long file has each time once for every sensor.
        if (!cell.SequenceEqual(lastCell.AsSpan(0, lastLength)))
        {
            last = cell.TryCopyTo(lastCell) ? Interpret(cell, row.Line) : null;
            lastLength = last is null ? 0 : cell.Length;
        }

        if (last is not Moment moment)
        {
            return "is not a time, so its row is left out";
        }

        long? utc = moment.IsLocal && clock is not null ? clock.ToUtc(moment.Time, sensor, cell, row.Line) : moment.Time;
        time = utc ?? 0;
        return utc switch
        {
            null => "is a time that the clocks skipped, so its row is left out",
            < 0 or >= Micros.MaxTime => "is not from 1970 to 2199, so its row is left out",
            _ => null,
        };
    }

    /// <summary>With its clock, where that has a column of its own.</summary>
    public ReadOnlySpan<char> CellOf(RowReader row)
    {
        if (table.ClockColumn is not int column)
        {
            return row[table.TimeColumn];
        }

        bool fits = joined.AsSpan().TryWrite($"{row[table.TimeColumn]} {row[column]}", out int length);
        return fits ? joined.AsSpan(0, length) : default;
    }

    private Moment? Interpret(ReadOnlySpan<char> cell, int line)
    {
        bool isText = table.HasCompactDates || cell is [_, _, _, _, '-', ..] || cell.Contains(':');
        if (!isText && EpochNumber.Read(cell) is decimal number)
        {
            return FromNumber(number, cell, line);
        }

        if (!TimeText.TryRead(cell, out WrittenTime written) || !written.CanBeADate)
        {
            return null;
        }

        DateOrder dateOrder = written.IsYearFirst ? DateOrder.Ymd : OrderOf(written, cell, line);
        if (written.On(dateOrder) is not long time)
        {
            return null;
        }

        NoteCut(written.IsCut, cell, line);
        return new Moment(time - (written.Offset ?? 0), IsLocal: written.Offset is null);
    }

    private Moment? FromNumber(decimal number, ReadOnlySpan<char> cell, int line)
    {
        TimeUnit? own = options.TimeUnit ?? EpochNumber.UnitOf(number);
        unit ??= own;
        if (own is null || own != unit)
        {
            return null;
        }

        decimal exact = EpochNumber.ToMicros(number, own.Value);
        long time = (long)Math.Clamp(exact, -Micros.MaxTime, 2 * Micros.MaxTime);
        NoteCut(exact != time && time is >= 0 and < Micros.MaxTime, cell, line);
        return new Moment(time, IsLocal: own == TimeUnit.Excel);
    }

    private void NoteCut(bool isCut, ReadOnlySpan<char> cell, int line)
    {
        if (isCut && !diagnostics.HasNote("cut"))
        {
            diagnostics.Note("cut", line, $"{Phrases.Quote(cell)} and other such times are cut to whole microseconds.");
        }
    }

    private DateOrder OrderOf(WrittenTime written, ReadOnlySpan<char> cell, int line)
    {
        if (options.DateOrder is null && written.Date.Third < 100 && !diagnostics.HasNote("year"))
        {
            NoteShortYear(written, cell, line);
        }

        if (order is null && written.On(DateOrder.Dmy) == written.On(DateOrder.Mdy))
        {
            return DateOrder.Dmy;
        }

        order ??= FindOrder(written, cell, line);
        if (written.On(order.Value) is null && OnlyOrderOf(written) is DateOrder other)
        {
            // Its neighbours would be misread without any sign of it.
            string first = other == DateOrder.Dmy ? "day" : "month";
            string conflict = options.DateOrder is null
                ? "unlike the dates before it. Write all dates in one order, or split the file."
                : $"against {options.Advice(order.Value)}. Give {options.Advice(other)}, or correct the date.";
            throw diagnostics.Refusal(line, $"{Phrases.Quote(cell)} has the {first} first, {conflict}");
        }

        return order.Value;
    }

    private void NoteShortYear(WrittenTime written, ReadOnlySpan<char> cell, int line)
    {
        if (written.Separator == '-' || (written.On(DateOrder.Dmy) ?? written.On(DateOrder.Mdy)) is null)
        {
            throw diagnostics.Refusal(line, $"the date {Phrases.Quote(cell)} is ambiguous: its year may come first or last. "
                + $"Give {options.Advice(DateOrder.Ymd, DateOrder.Dmy, DateOrder.Mdy)}.");
        }

        diagnostics.Note("year", line, $"the year of {Phrases.Quote(cell)} is taken to come last. "
            + $"If it comes first, give {options.Advice(DateOrder.Ymd)}.");
    }

    private static DateOrder? OnlyOrderOf(WrittenTime written) => (written.On(DateOrder.Dmy), written.On(DateOrder.Mdy)) switch
    {
        (not null, null) => DateOrder.Dmy,
        (null, not null) => DateOrder.Mdy,
        _ => null,
    };

    /// <summary>Reads ahead to the first date with a day past the twelfth.</summary>
    private DateOrder FindOrder(WrittenTime written, ReadOnlySpan<char> cell, int line)
    {
        using RowReader row = table.OpenRows();
        while (row.Read())
        {
            if (TimeText.TryRead(row[table.TimeColumn], out WrittenTime other) && OnlyOrderOf(other) is DateOrder found)
            {
                return found;
            }
        }

        if (written.Separator != '.')
        {
            throw diagnostics.Refusal(line, $"the date {Phrases.Quote(cell)} is ambiguous: no date in the file shows whether "
                + $"the day or the month comes first. Give {options.Advice(DateOrder.Dmy, DateOrder.Mdy)}.");
        }

        diagnostics.Note("order", line, $"day and month are ambiguous in {Phrases.Quote(cell)}. As is usual with dots, "
            + $"the day is taken to come first; if the month does, give {options.Advice(DateOrder.Mdy)}.");
        return DateOrder.Dmy;
    }

    private readonly record struct Moment(long Time, bool IsLocal);
}
