using Fastenshtein;

namespace SciTS.Configuration.Text;

public static class Spelling
{
    /// <summary>A sentence that offers the nearest of <paramref name="known"/>, or lists them all when none is near.</summary>
    public static string Suggest(string typed, IEnumerable<string> known)
    {
        string[] names = [.. known.Distinct()];
        string? nearest = names.MinBy(name => Distance(typed, name));
        if (nearest is null)
        {
            return "Remove it.";
        }

        // Q6 is as near to Q1 as to Q5.
        return nearest.Length > 2 && Distance(typed, nearest) <= (nearest.Length + 2) / 3
            ? $"Did you mean {nearest}?"
            : $"Use one of: {string.Join(", ", names)}.";
    }

    private static int Distance(string typed, string name)
    {
        const int LongestName = 64;
        typed = typed[..Math.Min(typed.Length, LongestName)];
        bool abbreviates = typed.Length >= 4 && name.Contains(typed, StringComparison.OrdinalIgnoreCase);
        return abbreviates ? 1 : Levenshtein.Distance(typed.ToUpperInvariant(), name.ToUpperInvariant());
    }
}
