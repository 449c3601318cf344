using System.Globalization;
using nietras.SeparatedValues;

namespace SciTS.Recordings;

/// <summary>Writes CSV that is the same on every machine: commas, decimal points, UTC times and LF.</summary>
public sealed class CsvOutput : IDisposable
{
    private static readonly SepWriterOptions Format =
        new(new Sep(',')) { WriteHeader = false, DisableColCountCheck = true, ColNotSetOption = SepColNotSetOption.Skip };

    private readonly SepWriter csv;
    private readonly List<string> fields = [];

    /// <param name="header">Empty when adding to a file that has one.</param>
    public CsvOutput(TextWriter target, params string[] header)
    {
        target.NewLine = "\n";
        csv = Format.To(target, leaveOpen: false);
        if (header.Length > 0)
        {
            fields.AddRange(header.Select(Quote));
            EndRow();
        }
    }

    /// <summary>An apostrophe goes before text that a spreadsheet would run as a formula, or that starts with one.</summary>
    public CsvOutput Text(string? text) => Field(Quote(NeedsGuard(text) ? "'" + text : text ?? ""));

    public CsvOutput Time(long time) => Field(Micros.ToIso(time));

    public CsvOutput Whole(long? number) => Field(number?.ToString(CultureInfo.InvariantCulture));

    public CsvOutput Number(double? number) => Field(number?.ToString(CultureInfo.InvariantCulture));

    public void EndRow()
    {
        using SepWriter.Row row = csv.NewRow();
        for (int column = 0; column < fields.Count; column++)
        {
            row[column].Set(fields[column]);
        }

        fields.Clear();
    }

    public void Flush() => csv.Flush();

    public void Dispose() => csv.Dispose();

    /// <summary>Takes off the apostrophe that <see cref="Text"/> puts on.</summary>
    internal static string Unguard(string text) => text is ['\'', ..] && NeedsGuard(text.AsSpan(1)) ? text[1..] : text;

    private static bool NeedsGuard(ReadOnlySpan<char> text) => text is ['=' or '+' or '-' or '@' or '\t' or '\r' or '\'', ..];

    /// <summary>Sep's own rule leaves white space at a cell's ends bare, and readers trim that.</summary>
    private static string Quote(string text)
    {
        bool needsQuotes = text.AsSpan().ContainsAny(",\"\r\n") || text.AsSpan().Trim().Length < text.Length;
        return needsQuotes ? $"\"{text.Replace("\"", "\"\"", StringComparison.Ordinal)}\"" : text;
    }

    private CsvOutput Field(string? field)
    {
        fields.Add(field ?? "");
        return this;
    }
}
