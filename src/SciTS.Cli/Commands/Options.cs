using System.CommandLine;
using SciTS.Common.Text;

namespace SciTS.Cli.Commands;

internal static class Options
{
    /// <summary>An option whose value has the same forms, and the same messages, as in a file.</summary>
    public static Option<T> Of<T>(string name, string placeholder, string description, Parser<T> parse) => new(name)
    {
        HelpName = placeholder,
        Description = description,
        Arity = ArgumentArity.ExactlyOne,
        CustomParser = argument =>
        {
            try
            {
                return parse(argument.Tokens[0].Value.Trim());
            }
            catch (FormatException error)
            {
                argument.AddError($"{name} {argument.Tokens[0].Value}: {error.Message}");
                return default;
            }
        },
    };

    public static Option<T> Needed<T>(this Option<T> option)
    {
        option.Required = true;
        return option;
    }
}
