using System.CommandLine;

namespace SciTS.Cli.Commands;

/// <summary>The verbs of the original SciTS.</summary>
internal static class UpstreamCommands
{
    /// <summary>A capital letter on its own stands for a number.</summary>
    private static readonly (string Name, string Example, string Purpose)[] Verbs =
    [
        ("write", "write irregular ClickhouseDB", "append a sweep of batches"),
        ("read", "read --config query-q1.config", "time the queries"),
        ("consecutive", "consecutive --db duckdb:bench.duckdb", "write, then read"),
        ("populate", "populate regular TimescaleDB", "fill the first day"),
        ("populate+D", "populate+3", "fill day D, counted from 0"),
        ("populateShort+H", "populateShort+0.5", "fill the first H hours"),
        ("mixed-AggQueries", "mixed-AggQueries regular InfluxDB", "write, with aggregate queries after each step"),
        ("mixed-LimitedQueries", "mixed-LimitedQueries", "write, with limited queries after each step"),
        ("mixed-P%LimitedQueries", "mixed-50%LimitedQueries", "the same, limited to P% of a batch"),
    ];

    /// <summary>Gets the arguments too, since a verb such as populate+3 holds a number.</summary>
    public static IEnumerable<Command> For(IReadOnlyList<string> args)
    {
        foreach ((string name, string example, string purpose) in Verbs)
        {
            yield return new VerbCommand(name, purpose, example);
        }

        // Which verb it is, and whether its number is sound, is decided when it runs.
        if (args is [string word, ..] && !word.Any(char.IsWhiteSpace) && !Verbs.Any(verb => verb.Name == word)
            && Array.FindLast(Verbs, verb => IsLike(word, verb.Name)) is { Name: not null } like)
        {
            yield return new VerbCommand(word, like.Purpose, like.Example) { Hidden = true };
        }
    }

    private static bool IsLike(string word, string name) => word.Equals(name, StringComparison.OrdinalIgnoreCase)
        || (name is [.., '+', _] && word.StartsWith(name[..^1], StringComparison.OrdinalIgnoreCase))
        || (name.Contains('%') && word.Contains('%') && word.StartsWith("mixed-", StringComparison.OrdinalIgnoreCase));
}
