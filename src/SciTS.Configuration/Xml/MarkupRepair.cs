using System.Text.RegularExpressions;

namespace SciTS.Configuration.Xml;

/// <summary>
/// Mends what people type and XML forbids, where the meaning is plain: -- within a comment, a comment before the
/// declaration, an end tag in another letter case, and stray or no-break spaces in a tag. Every line keeps its number.
/// </summary>
internal static partial class MarkupRepair
{
    /// <returns>The text without comments and declaration, which is empty if nothing else is left.</returns>
    public static string Apply(string text)
    {
        Stack<string> open = [];
        text = Token().Replace(text, token => RepairToken(token, open));

        // Outside the root, XML allows only its own four kinds of white space.
        ReadOnlySpan<char> body = text.AsSpan().TrimEnd("\x1A\0").Trim();
        ReadOnlySpan<char> before = text.AsSpan(0, text.Length - text.AsSpan().TrimStart().Length);
        return body.IsEmpty ? "" : string.Concat(LineEndsOf(before), body);
    }

    private static string LineEndsOf(ReadOnlySpan<char> text) => new('\n', text.Count('\n'));

    private static string RepairToken(Match token, Stack<string> open)
    {
        if (token.Groups["remark"].Success)
        {
            return LineEndsOf(token.ValueSpan);
        }

        return token.Groups["name"].Success ? RepairTag(token, open) : token.Value;
    }

    private static string RepairTag(Match tag, Stack<string> open)
    {
        string name = tag.Groups["name"].Value;
        string rest = OddSpace().Replace(tag.Groups["rest"].Value, found => found.Groups["value"].Success ? found.Value : " ");
        if (tag.Groups["end"].Success)
        {
            bool matches = open.TryPop(out string? start) && start.Equals(name, StringComparison.OrdinalIgnoreCase);
            return $"</{(matches ? start : name)}{rest}>";
        }

        string inside = rest.TrimEnd();
        if (inside.EndsWith('/'))
        {
            return $"<{name}{inside[..^1]}{rest[inside.Length..]}/>";
        }

        open.Push(name);
        return $"<{name}{rest}>";
    }

    /// <summary>What is never closed takes the rest of the text, so that nothing is searched twice.</summary>
    [GeneratedRegex(
        """
        (?<remark> <!--.*?--> | <\?.*?\?> )
        | <!\[CDATA\[.*?\]\]>
        | <[!?].*
        | <[\p{Zs}\t]* (?<end>/[\p{Zs}\t]*)? (?<name>(?>[\w:.-]+)) (?<rest>(?>(?:[^<>"']+ | "[^<"]*" | '[^<']*')*)) >
        """,
        RegexOptions.Singleline | RegexOptions.IgnorePatternWhitespace)]
    private static partial Regex Token();

    [GeneratedRegex("""(?<value>"[^"]*"|'[^']*')|[\p{Zs}\u200B-[ ]]""")]
    private static partial Regex OddSpace();
}
