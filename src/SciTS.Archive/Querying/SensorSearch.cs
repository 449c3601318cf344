namespace SciTS.Archive.Querying;

/// <summary>A sensor, or a branch of the tree of names.</summary>
/// <param name="Name">A branch's is the start that its sensors share, with the separator.</param>
/// <param name="Sensor">Null for a branch.</param>
/// <param name="Count">The sensors in it.</param>
public sealed record TreeEntry(string Name, SensorInfo? Sensor, int Count);

/// <summary>Helps people find a sensor among many.</summary>
public static class SensorSearch
{
    private const StringComparison AnyCase = StringComparison.OrdinalIgnoreCase;
    private const string Separators = "./:";
    private const int LongestSearch = 400;

    public static string ParseWords(string text) =>
        text.Length <= LongestSearch ? text : throw new FormatException($"Use up to {LongestSearch} characters.");

    /// <summary>The names that hold every word, in any case. The best match comes first.</summary>
    public static SensorInfo[] Find(IEnumerable<SensorInfo> sensors, string text)
    {
        string[] words = [.. text.Split([' ', '*'], StringSplitOptions.RemoveEmptyEntries).Distinct()];
        return [.. sensors.Where(sensor => HasAll(sensor.Name, words)).OrderBy(sensor => Rank(sensor.Name, text, words))];
    }

    /// <summary>One level of the tree: its branches, and then its sensors.</summary>
    /// <param name="branch">Empty for the top. The separator at its end may be left out.</param>
    public static TreeEntry[] ListUnder(IEnumerable<SensorInfo> sensors, string branch)
    {
        int depth = branch is "" || IsSeparator(branch[^1]) ? branch.Length : branch.Length + 1;
        List<TreeEntry> leaves = [];
        Dictionary<string, int> branches = [];
        foreach (SensorInfo sensor in sensors.Where(sensor => IsUnder(sensor.Name)))
        {
            int separator = sensor.Name.AsSpan(depth).IndexOfAny(Separators);
            if (separator < 0)
            {
                leaves.Add(new TreeEntry(sensor.Name, sensor, 1));
            }
            else
            {
                string name = sensor.Name[..(depth + separator + 1)];
                branches[name] = branches.GetValueOrDefault(name) + 1;
            }
        }

        return [.. branches.Select(each => new TreeEntry(each.Key, null, each.Value)), .. leaves];

        bool IsUnder(string name) => name.Length >= depth
            && name.StartsWith(branch, StringComparison.Ordinal)
            && (depth == 0 || IsSeparator(name[depth - 1]));
    }

    private static bool IsSeparator(char letter) => Separators.Contains(letter, StringComparison.Ordinal);

    private static bool HasAll(string name, string[] words)
    {
        foreach (string word in words)
        {
            if (!name.Contains(word, AnyCase))
            {
                return false;
            }
        }

        return true;
    }

    private static int Rank(string name, string text, string[] words) => words switch
    {
        _ when name == text => 0,
        _ when name.Equals(text, AnyCase) => 1,
        [.., var last] when name.AsSpan(name.AsSpan().LastIndexOfAny(Separators) + 1).Equals(last, AnyCase) => 2,
        [.., var last] when name.EndsWith(last, AnyCase) => 3,
        _ => 4,
    };
}
