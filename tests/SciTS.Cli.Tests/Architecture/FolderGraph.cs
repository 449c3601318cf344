namespace SciTS.Cli.Tests.Architecture;

/// <summary>A type in one file uses a type in another. The paths start at the project's folder.</summary>
internal sealed record FileUse(string From, string To);

/// <summary>Which folder uses which. A use between two files is an arrow at the level where their paths part.</summary>
internal sealed class FolderGraph(IEnumerable<FileUse> uses)
{
    /// <summary>Stands for a folder's own files, which count as one more of its subfolders.</summary>
    private const string OwnFiles = "*.cs";

    private const int ExamplesShown = 4;

    private readonly ILookup<Arrow, FileUse> usesByArrow = uses.ToLookup(ArrowOf);

    private IEnumerable<Arrow> Arrows => usesByArrow.Select(group => group.Key).Where(arrow => arrow.From != arrow.To);

    public IEnumerable<string> ArrowsInCycles() =>
        Arrows.Where(arrow => ReachableFrom(arrow.To).Contains(arrow.From)).Select(Describe).Order();

    private static Arrow ArrowOf(FileUse use)
    {
        string[] from = [.. use.From.Split('/')[..^1], OwnFiles];
        string[] to = [.. use.To.Split('/')[..^1], OwnFiles];
        int shared = from.AsSpan().CommonPrefixLength(to);
        return new Arrow(string.Join('/', from.Take(shared + 1)), string.Join('/', to.Take(shared + 1)));
    }

    private HashSet<string> ReachableFrom(string start)
    {
        HashSet<string> reached = [start];
        int before;
        do
        {
            before = reached.Count;
            reached.UnionWith([.. Arrows.Where(arrow => reached.Contains(arrow.From)).Select(arrow => arrow.To)]);
        }
        while (reached.Count > before);

        return reached;
    }

    private string Describe(Arrow arrow)
    {
        IEnumerable<string> examples = usesByArrow[arrow].Take(ExamplesShown)
            .Select(use => $"{Path.GetFileName(use.From)} uses {Path.GetFileName(use.To)}");
        return $"{arrow.From} -> {arrow.To}: {string.Join(", ", examples)}";
    }

    private sealed record Arrow(string From, string To);
}
