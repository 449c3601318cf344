using System.IO.Enumeration;

namespace SciTS.Core;

/// <summary>A sensor's whole name, in which * and ? are wildcards.</summary>
public static class NamePattern
{
    /// <summary>To the matcher, a lone backslash would be an escape.</summary>
    public static bool Matches(string pattern, string name) => FileSystemName.MatchesSimpleExpression(
        pattern.Replace(@"\", @"\\", StringComparison.Ordinal), name, ignoreCase: false);
}
