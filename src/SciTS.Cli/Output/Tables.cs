using Spectre.Console;

namespace SciTS.Cli.Output;

internal static class Tables
{
    /// <summary>The first column is text, and the others are figures.</summary>
    public static void Print(string title, string[] columns, IEnumerable<string[]> rows)
    {
        var table = new Table { Border = TableBorder.Minimal };
        table.AddColumn(columns[0]);
        table.AddColumns([.. columns.Skip(1).Select(name => new TableColumn(name).RightAligned().NoWrap())]);
        foreach (string[] row in rows)
        {
            // Cells are text, never markup.
            table.AddRow(row.Select(cell => new Text(cell)));
        }

        IAnsiConsole console = AnsiConsole.Create(new AnsiConsoleSettings
        {
            Ansi = Console.IsOutputRedirected ? AnsiSupport.No : AnsiSupport.Detect,
            Enrichment = new ProfileEnrichment { UseDefaultEnrichers = false },
        });
        if (Console.IsOutputRedirected)
        {
            console.Profile.Width = 1_000;
        }

        console.Write(new Text(title + Environment.NewLine, new Style(decoration: Decoration.Bold)));
        console.Write(table);
    }
}
