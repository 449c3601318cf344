namespace SciTS.Recordings;

/// <summary>What a user should know about how a recording was read. Each sentence starts with its file and line.</summary>
public sealed class RecordingDiagnostics(string path)
{
    private const int MostShown = 100;
    private const int MostShownOfColumn = 20;

    private readonly List<string> unusable = [];
    private readonly Dictionary<int, int> shownByColumn = [];
    private readonly Dictionary<string, string> notes = [];

    /// <summary>Cells that hold something, but gave no sample. A row that is left out as a whole counts once.</summary>
    public long UnusableCells { get; private set; }

    /// <summary>Value cells that hold nothing, in rows that were read.</summary>
    public long EmptyCells { get; internal set; }

    /// <summary>What was assumed or passed over, then the first unusable cells and their count. Empty for a clean file.</summary>
    public IReadOnlyList<string> Warnings => UnusableCells == 0
        ? [.. notes.Values]
        : [.. notes.Values, .. unusable, $"{path}: {Phrases.Count(UnusableCells, "unusable cell")} in all{NotShown}."];

    private string NotShown => UnusableCells > unusable.Count ? $", of which {unusable.Count} are shown" : "";

    internal BadInputException Refusal(int line, string text) => new($"{PlaceOf(line)}: {text}");

    /// <summary>Keeps the first note on each topic. Line 0 stands for the whole file.</summary>
    internal void Note(string topic, int line, string text) => notes.TryAdd(topic, $"{PlaceOf(line)}: {text}");

    /// <summary>Spares a caller the making of a sentence for each row.</summary>
    internal bool HasNote(string topic) => notes.ContainsKey(topic);

    internal void Unusable(int line, int column, ReadOnlySpan<char> cell, string complaint)
    {
        UnusableCells++;
        if (unusable.Count < MostShown && shownByColumn.GetValueOrDefault(column) is < MostShownOfColumn and int shown)
        {
            shownByColumn[column] = shown + 1;
            unusable.Add($"{PlaceOf(line)}: {Phrases.Quote(cell)} in column {column + 1} {complaint}.");
        }
    }

    private string PlaceOf(int line) => line == 0 ? path : $"{path}:{line}";
}
