using System.CommandLine;
using System.Text.RegularExpressions;
using SciTS.Configuration.Text;

namespace SciTS.Cli;

internal static partial class UsageErrors
{
    /// <summary>The parser's own messages quote stray arguments, and a misplaced URL may hold a password.</summary>
    public static IEnumerable<string> Explain(ParseResult parsed)
    {
        Command command = parsed.CommandResult.Command;
        string name = command is RootCommand ? "scits" : $"scits {command.Name}";
        if (parsed.UnmatchedTokens is not [string stray, ..])
        {
            return parsed.Errors.Select(error => $"{error.Message} See {name} --help.");
        }

        IEnumerable<string> known =
            command.Subcommands.Select(sub => sub.Name).Concat(command.Options.Select(option => option.Name));
        return PlainWord().Match(stray) is { Success: true } word
            ? [$"{name} takes no {word.Value}. {Spelling.Suggest(word.Value, known)}"]
            : [$"{name} got an argument too many. Is an option's name, such as --db, missing? See {name} --help."];
    }

    [GeneratedRegex(@"^[\w./-]+(?==|$)")]
    private static partial Regex PlainWord();
}
