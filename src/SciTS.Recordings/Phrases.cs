namespace SciTS.Recordings;

/// <summary>Parts of the messages about a recording.</summary>
public static class Phrases
{
    private const int LongestQuote = 60;

    /// <summary>A user's text, made short and harmless to a terminal.</summary>
    public static string Quote(ReadOnlySpan<char> text)
    {
        string shown = text.Length > LongestQuote ? $"{text[..LongestQuote]}..." : text.ToString();
        return $"\"{string.Concat(shown.Select(letter => char.IsControl(letter) ? '?' : letter))}\"";
    }

    public static string Count(long number, string noun) => number == 1 ? $"1 {noun}" : $"{number} {noun}s";
}
