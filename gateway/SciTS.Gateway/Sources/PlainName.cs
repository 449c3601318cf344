using System.Text.RegularExpressions;

namespace SciTS.Gateway.Sources;

/// <summary>The name of a gateway, source or database. It is safe in a file's name and as one part of a sensor's.</summary>
public static partial class PlainName
{
    public static string Parse(string text) =>
        Form().IsMatch(text) ? text : throw new FormatException("Use up to 64 letters, digits, hyphens and underscores.");

    [GeneratedRegex(@"^[\p{L}0-9_-]{1,64}$")]
    private static partial Regex Form();
}
