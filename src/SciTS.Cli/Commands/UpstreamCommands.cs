using System.CommandLine;

namespace SciTS.Cli.Commands;

/// <summary>The verbs of the original SciTS.</summary>
internal static class UpstreamCommands
{
    /// <summary>Gets the arguments too, since a verb such as populate+3 holds a number.</summary>
    public static IEnumerable<Command> For(IReadOnlyList<string> args) => [];
}
