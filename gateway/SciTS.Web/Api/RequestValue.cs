using SciTS.Configuration.Text;

namespace SciTS.Web.Api;

/// <summary>A parameter of a request, or a key of its body.</summary>
internal static class RequestValue
{
    /// <exception cref="BadInputException">It is wrong, and the message starts with its name.</exception>
    public static T Read<T>(string name, string text, Parser<T> parse)
    {
        try
        {
            return parse(text);
        }
        catch (FormatException error)
        {
            throw new BadInputException($"{name}: {error.Message}");
        }
    }
}
