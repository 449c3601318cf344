namespace SciTS.Release.Tests;

internal enum StepKind
{
    Run,
    Repeat,
    Start,
    Stop,
}

/// <param name="Place">The file and line, for messages.</param>
internal sealed record Step(string Place, StepKind Kind, string Command)
{
    public Expectation Expected { get; } = new();
}

/// <summary>Reads a list in Surface/. A line that it does not understand is an error, so no entry goes unchecked.</summary>
internal static class SurfaceList
{
    private static readonly Dictionary<string, StepKind> Kinds = new()
    {
        ["$"] = StepKind.Run,
        ["repeat"] = StepKind.Repeat,
        ["start"] = StepKind.Start,
        ["stop"] = StepKind.Stop,
    };

    /// <returns>The steps of each section, by its title.</returns>
    public static Dictionary<string, List<Step>> Read(string path)
    {
        Dictionary<string, List<Step>> sections = [];
        List<Step> steps = [];
        foreach ((int number, string line) in JoinedLines(path))
        {
            string word = line.Split(' ')[0];
            string rest = line[word.Length..].Trim();
            if (word == "==")
            {
                steps = [];
                sections.Add(rest, steps);
            }
            else if (Kinds.TryGetValue(word, out StepKind kind))
            {
                steps.Add(new Step($"{path}:{number}", kind, rest));
            }
            else if (steps is not [.., { Kind: StepKind.Run or StepKind.Repeat } step] || !step.Expected.TryAdd(word, rest))
            {
                throw new FormatException($"{path}:{number}: '{word}' is neither a step nor a check of the step before it.");
            }
        }

        return sections;
    }

    /// <summary>Without comments and empty lines. A backslash at the end of a line joins the next one to it.</summary>
    private static IEnumerable<(int Number, string Line)> JoinedLines(string path)
    {
        string[] lines = File.ReadAllLines(path);
        for (int index = 0; index < lines.Length; index++)
        {
            int number = index + 1;
            string line = lines[index].Trim();
            while (line.EndsWith('\\'))
            {
                index++;
                line = line[..^1] + lines[index].Trim();
            }

            if (line is not ("" or ['#', ..]))
            {
                yield return (number, line);
            }
        }
    }
}
