using System.Globalization;
using System.Numerics;

namespace SciTS.Recordings;

/// <summary>Reads a recording's values. The first that has a point or a comma makes it find out which is the decimal mark.</summary>
internal sealed class NumberReader(Table table, int[] columns, RecordingOptions options, Findings findings)
{
    private const int EnoughVotes = 100;
    private const double LargestExact = 1L << 53;

    private char? mark = options.DecimalMark switch { DecimalMark.Point => '.', DecimalMark.Comma => ',', _ => null };
    private bool hasBothMarks;

    /// <summary>Counts the cell as unusable if it holds no number.</summary>
    public bool TryRead(ReadOnlySpan<char> cell, int line, int column, out double value)
    {
        if (mark is null && cell.ContainsAny('.', ',') && NumberText.IsNumber(cell))
        {
            mark = FindMark(cell, line);
        }

        if (!NumberText.TryReadPlain(cell, mark ?? '.', out value))
        {
            double? dressed = ReadDressed(cell, line, column);
            value = dressed ?? 0;
            return dressed is not null;
        }

        if (Math.Abs(value) >= LargestExact && !findings.HasNote("rounded")
            && BigInteger.TryParse(cell, CultureInfo.InvariantCulture, out BigInteger whole) && whole != new BigInteger(value))
        {
            findings.Note("rounded", line, $"{Findings.Quote(cell)} and others past 2^53 are rounded to the nearest double.");
        }

        return true;
    }

    private double? ReadDressed(ReadOnlySpan<char> cell, int line, int column)
    {
        bool hasOtherMark = cell.Contains(mark == ',' ? '.' : ',');
        double? value = hasOtherMark && hasBothMarks ? null : NumberText.ReadDressed(cell, mark ?? '.');
        if (value is null)
        {
            findings.Unusable(line, column, cell, !NumberText.IsNumber(cell) ? "is not a finite number"
                : mark == ',' ? "does not fit the file's decimal commas" : "does not fit the file's decimal points");
        }
        else if (hasOtherMark && options.DecimalMark is null && !findings.HasNote("thousands"))
        {
            findings.Note("thousands", line, Reading(cell, value.Value)
                + $"since the file has decimal {(mark == ',' ? "commas" : "points")}.");
        }

        return value;
    }

    private static string Reading(ReadOnlySpan<char> cell, double value) =>
        string.Create(CultureInfo.InvariantCulture, $"{Findings.Quote(cell)} is read as {value}, ");

    /// <summary>Lets the numbers vote that can be read in only one way, such as 1,5 and 0.125 but not 1,234.</summary>
    private char FindMark(ReadOnlySpan<char> cell, int line)
    {
        char own = cell.LastIndexOf(',') > cell.LastIndexOf('.') ? ',' : '.';
        bool isUsual = (table.Separator, own) is (',', '.') or (';', ',');
        Votes votes = Count(lastLine: (table.Separator, own) is (',', '.') ? line + RecordingLimits.HeadLines : int.MaxValue);
        if (votes.Points + votes.Commas > 0)
        {
            hasBothMarks = votes.Points > 0 && votes.Commas > 0;
            return votes.Points == votes.Commas ? own : votes.Points > votes.Commas ? '.' : ',';
        }

        if (!isUsual && (table.Separator == ',' || votes.SuggestThousands))
        {
            throw findings.Refusal(line, $"{Findings.Quote(cell)} is ambiguous: its '{own}' may set apart decimals or thousands, "
                + $"and no other number tells which. Give {options.Advice(DecimalMark.Point, DecimalMark.Comma)}.");
        }

        if (table.Separator != ',')
        {
            findings.Note("decimals", line, Reading(cell, NumberText.Read(cell, own) ?? 0)
                + $"though no number shows that '{own}' is the decimal mark. If it sets apart thousands, "
                + $"give {options.Advice(own == ',' ? DecimalMark.Point : DecimalMark.Comma)}.");
        }

        return own;
    }

    private Votes Count(int lastLine)
    {
        (int points, int commas) = (0, 0);
        var forms = new Forms[columns.Length];
        using RowReader row = table.OpenRows();
        while (points + commas < EnoughVotes && row.Read() && row.Line <= lastLine)
        {
            for (int i = 0; i < columns.Length && columns[i] < row.Count; i++)
            {
                ReadOnlySpan<char> cell = row[columns[i]];
                (double? byPoint, double? byComma) = (NumberText.Read(cell, '.'), NumberText.Read(cell, ','));
                points += byPoint is not null && byComma is null ? 1 : 0;
                commas += byPoint is null && byComma is not null ? 1 : 0;
                forms[i] |= byPoint is null || byComma is null ? Forms.None
                    : byPoint == byComma ? Forms.Whole
                    : cell.Contains('.') ? Forms.Point : Forms.Comma;
            }
        }

        // 987 beside 1.234 in one column, or 1,234 beside 1.234 anywhere.
        bool suggestThousands = forms.Any(form => form.HasFlag(Forms.Whole) && form != Forms.Whole)
            || forms.Aggregate(Forms.None, (all, form) => all | form).HasFlag(Forms.Point | Forms.Comma);
        return new Votes(points, commas, suggestThousands);
    }

    [Flags]
    private enum Forms
    {
        None = 0,
        Whole = 1,
        Point = 2,
        Comma = 4,
    }

    private readonly record struct Votes(int Points, int Commas, bool SuggestThousands);
}
