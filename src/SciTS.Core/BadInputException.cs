namespace SciTS.Core;

/// <summary>Mistakes in a file or on the command line. Each names its place, its cause and its fix.</summary>
public sealed class BadInputException(params string[] mistakes) : Exception(string.Join(Environment.NewLine, mistakes))
{
    public IReadOnlyList<string> Mistakes { get; } = mistakes;
}
