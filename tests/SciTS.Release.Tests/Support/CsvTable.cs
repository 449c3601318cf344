using Microsoft.VisualBasic.FileIO;

namespace SciTS.Release.Tests;

/// <summary>CSV, read by a parser that is not SciTS's own.</summary>
internal sealed record CsvTable(string[] Columns, string[][] Rows)
{
    public static CsvTable Parse(string text)
    {
        var reader = new StringReader(text.TrimStart('\uFEFF'));
        using var parser = new TextFieldParser(reader) { Delimiters = [","], TrimWhiteSpace = false };
        string[] columns = parser.ReadFields() ?? [];
        List<string[]> rows = [];
        while (parser.ReadFields() is string[] row)
        {
            rows.Add(row);
        }

        return new CsvTable(columns, [.. rows]);
    }

    public static CsvTable Load(string path) => Parse(File.ReadAllText(path));

    public IEnumerable<string> Cells(string column) => Rows.Select(row => row[Array.IndexOf(Columns, column)]);

    /// <summary>
    /// Sorted, and without the columns that a later release has added after the first <paramref name="width"/>.
    /// </summary>
    public string[] Lines(int width) => [.. Rows.Select(row => string.Join(" | ", row[..width])).Order(StringComparer.Ordinal)];
}
