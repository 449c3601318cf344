using System.Text.RegularExpressions;

namespace SciTS.Configuration.Text;

/// <summary>Keeps passwords out of messages that repeat what a user typed, such as a URL in the place of a file's name.</summary>
public static partial class Secrets
{
    /// <summary>The text itself, or only its start, as in "postgres:***", if the rest may hold a password or a token.</summary>
    public static string Hide(string text) => Credentials().IsMatch(text) ? StartOf(text) : text;

    /// <summary>For the name of a file that is missing. Any URL is cut, since a web hook's secret is its path.</summary>
    public static string HideInPath(string path) => UrlScheme().IsMatch(path) ? StartOf(path) : Hide(path);

    private static string StartOf(string text) => text[..(text.AsSpan().IndexOfAny(":?=") + 1)] + "***";

    [GeneratedRegex(
        @"^[^:]*:(?!\\).*@|\?\w+=|(password|pwd|token|secret)\s*=", RegexOptions.IgnoreCase | RegexOptions.Singleline)]
    private static partial Regex Credentials();

    /// <summary>One letter would be a Windows drive. A path that was made absolute has lost the second slash.</summary>
    [GeneratedRegex(@"\w\w:/")]
    private static partial Regex UrlScheme();
}
