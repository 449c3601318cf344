using System.CommandLine;
using SciTS.Configuration.Text;

namespace SciTS.Cli.Commands;

/// <summary>An option whose value has the same forms, and the same messages, as in a file.</summary>
internal sealed class Flag<T> : Option<string>
{
    private readonly Parser<T> parse;

    /// <param name="fallback">The default, as a user would type it.</param>
    public Flag(string name, string placeholder, string description, Parser<T> parse, string? fallback = null)
        : base(name)
    {
        this.parse = parse;
        HelpName = placeholder;
        Description = description;
        DefaultValueFactory = fallback is null ? null : _ => fallback;
    }

    public bool IsIn(ParseResult parsed) => parsed.GetValue(this) is not null;

    public T ValueIn(ParseResult parsed) => Flags.Read(Name, parsed.GetRequiredValue(this), parse);
}

internal static class Flags
{
    public static T? GivenIn<T>(this Flag<T> flag, ParseResult parsed)
        where T : struct => flag.IsIn(parsed) ? flag.ValueIn(parsed) : null;

    /// <summary>Reads the value of the option of this name.</summary>
    public static T Read<T>(string name, string text, Parser<T> parse)
    {
        try
        {
            return parse(text.Trim());
        }
        catch (FormatException error)
        {
            throw new BadInputException($"{name} {Secrets.Hide(text)}: {error.Message}");
        }
    }
}
