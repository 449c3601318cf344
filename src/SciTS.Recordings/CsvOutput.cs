using System.Globalization;
using CsvHelper;
using CsvHelper.Configuration;

namespace SciTS.Recordings;

/// <summary>Writes CSV that is the same on every machine: commas, decimal points, UTC times and LF.</summary>
public sealed class CsvOutput : IDisposable
{
    private static readonly CsvConfiguration Format = new(CultureInfo.InvariantCulture)
    {
        NewLine = "\n",

        // CsvHelper's own rule leaves a lone CR bare, and white space other than the space, which readers trim.
        ShouldQuote = cell => cell.Field is [var first, ..] field
            && (field.AsSpan().ContainsAny(",\"\r\n") || char.IsWhiteSpace(first) || char.IsWhiteSpace(field[^1])),
    };

    private readonly CsvWriter csv;

    /// <param name="header">Empty when adding to a file that has one.</param>
    public CsvOutput(TextWriter target, params string[] header)
    {
        csv = new CsvWriter(target, Format);
        if (header.Length > 0)
        {
            Array.ForEach(header, csv.WriteField);
            EndRow();
        }
    }

    /// <summary>Text that a spreadsheet would run as a formula gets an apostrophe in front, and so does text that has one.</summary>
    public CsvOutput Text(string? text) => Field(NeedsGuard(text) ? "'" + text : text);

    public CsvOutput Time(long time) => Field(Micros.ToIso(time));

    public CsvOutput Whole(long? number) => Field(number?.ToString(CultureInfo.InvariantCulture));

    public CsvOutput Number(double? number) => Field(number?.ToString(CultureInfo.InvariantCulture));

    public void EndRow() => csv.NextRecord();

    public void Flush() => csv.Flush();

    public void Dispose() => csv.Dispose();

    /// <summary>Takes off the apostrophe that <see cref="Text"/> puts on.</summary>
    internal static string Unguard(string text) => text is ['\'', ..] && NeedsGuard(text.AsSpan(1)) ? text[1..] : text;

    private static bool NeedsGuard(ReadOnlySpan<char> text) => text is ['=' or '+' or '-' or '@' or '\t' or '\r' or '\'', ..];

    private CsvOutput Field(string? field)
    {
        csv.WriteField(field ?? "");
        return this;
    }
}
