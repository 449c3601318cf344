using System.Globalization;
using System.Numerics;

namespace SciTS.Recordings;

/// <summary>Reads a recording's values. At the first point or comma, it finds out which of them is the decimal mark.</summary>
internal sealed class NumberReader(RecordedTable table, int[] columns, RecordingOptions options, RecordingDiagnostics diagnostics)
{
    private const int EnoughVotes = 100;
    private const double LargestExact = 1L << 53;

    private char? mark = options.DecimalMark switch { DecimalMark.Point => '.', DecimalMark.Comma => ',', _ => null };
    private bool hasBothMarks;

    private string Marks => mark == ',' ? "commas" : "points";

    /// <summary>Counts the cell as unusable if it holds no number.</summary>
    public bool TryRead(ReadOnlySpan<char> cell, int line, int column, out double value)
    {
        if (mark is null && cell.ContainsAny('.', ',') && NumberText.IsNumber(cell))
        {
            mark = FindMark(cell, line);
        }

        if (!NumberText.TryReadPlain(cell, mark ?? '.', out value))
        {
            double? formatted = ReadFormatted(cell, line, column);
            value = formatted ?? 0;
            return formatted is not null;
        }

        if (Math.Abs(value) >= LargestExact && !diagnostics.HasNote("rounded")
            && BigInteger.TryParse(cell, CultureInfo.InvariantCulture, out BigInteger whole) && whole != new BigInteger(value))
        {
            diagnostics.Note("rounded", line, $"{Phrases.Quote(cell)} and others past 2^53 are rounded to the nearest double.");
        }

        return true;
    }

    private double? ReadFormatted(ReadOnlySpan<char> cell, int line, int column)
    {
        bool hasOtherMark = cell.Contains(mark == ',' ? '.' : ',');
        double? value = hasOtherMark && hasBothMarks ? null : NumberText.ReadFormatted(cell, mark ?? '.');
        if (value is null)
        {
            string complaint = NumberText.IsNumber(cell) ? $"does not fit the file's decimal {Marks}" : "is not a finite number";
            diagnostics.Unusable(line, column, cell, complaint);
        }
        else if (hasOtherMark && options.DecimalMark is null && !diagnostics.HasNote("thousands"))
        {
            diagnostics.Note("thousands", line, Reading(cell, value.Value) + $"since the file has decimal {Marks}.");
        }

        return value;
    }

    private static string Reading(ReadOnlySpan<char> cell, double value) =>
        string.Create(CultureInfo.InvariantCulture, $"{Phrases.Quote(cell)} is read as {value}, ");

    /// <summary>Lets the numbers vote that can be read in only one way, such as 1,5 and 0.125 but not 1,234.</summary>
    private char FindMark(ReadOnlySpan<char> cell, int line)
    {
        char own = cell.LastIndexOf(',') > cell.LastIndexOf('.') ? ',' : '.';
        bool isUsual = (table.Separator, own) is (',', '.') or (';', ',');
        int lastLine = (table.Separator, own) is (',', '.') ? line + RecordingLimits.HeadLines : int.MaxValue;
        Votes votes = CountVotes(lastLine);
        if (votes.Points + votes.Commas > 0)
        {
            hasBothMarks = votes.Points > 0 && votes.Commas > 0;
            return (votes.Points - votes.Commas) switch { > 0 => '.', < 0 => ',', 0 => own };
        }

        if (!isUsual && (table.Separator == ',' || votes.SuggestThousands))
        {
            throw diagnostics.Refusal(line, $"{Phrases.Quote(cell)} is ambiguous: its '{own}' may set apart decimals or "
                + $"thousands, and no other number tells which. Give {options.Advice(DecimalMark.Point, DecimalMark.Comma)}.");
        }

        if (table.Separator != ',')
        {
            diagnostics.Note("decimals", line, Reading(cell, NumberText.Read(cell, own) ?? 0)
                + $"though no number shows that '{own}' is the decimal mark. If it sets apart thousands, "
                + $"give {options.Advice(own == ',' ? DecimalMark.Point : DecimalMark.Comma)}.");
        }

        return own;
    }

    private Votes CountVotes(int lastLine)
    {
        (int points, int commas) = (0, 0);
        var forms = new NumberForms[columns.Length];
        using RowReader row = table.OpenRows();
        while (points + commas < EnoughVotes && row.Read() && row.Line <= lastLine)
        {
            for (int i = 0; i < columns.Length && columns[i] < row.Count; i++)
            {
                ReadOnlySpan<char> cell = row[columns[i]];
                (double? byPoint, double? byComma) = (NumberText.Read(cell, '.'), NumberText.Read(cell, ','));
                points += byPoint is not null && byComma is null ? 1 : 0;
                commas += byPoint is null && byComma is not null ? 1 : 0;
                forms[i] |= FormOf(cell, byPoint, byComma);
            }
        }

        // 987 beside 1.234 in one column, or 1,234 beside 1.234 anywhere.
        bool suggestThousands = forms.Any(form => form.HasFlag(NumberForms.Whole) && form != NumberForms.Whole)
            || forms.Aggregate(NumberForms.None, (all, form) => all | form).HasFlag(NumberForms.Point | NumberForms.Comma);
        return new Votes(points, commas, suggestThousands);
    }

    /// <summary>Only a number that can be read both ways has a form.</summary>
    private static NumberForms FormOf(ReadOnlySpan<char> cell, double? byPoint, double? byComma) => (byPoint, byComma) switch
    {
        (null, _) or (_, null) => NumberForms.None,
        _ when byPoint == byComma => NumberForms.Whole,
        _ when cell.Contains('.') => NumberForms.Point,
        _ => NumberForms.Comma,
    };

    [Flags]
    private enum NumberForms
    {
        None = 0,
        Whole = 1,
        Point = 2,
        Comma = 4,
    }

    private readonly record struct Votes(int Points, int Commas, bool SuggestThousands);
}
