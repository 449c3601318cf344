using System.Globalization;

namespace SciTS.Sources.OpcUa;

/// <summary>A variable, with its present value as text.</summary>
/// <param name="Path">The names below Objects.</param>
public sealed record TreeVariable(string[] Path, string Value, string Unit, string Node);

/// <summary>The variables that a path selects on a server, in the order of their paths.</summary>
/// <param name="Problems">Why they are not all there.</param>
public sealed record ServerTree(IReadOnlyList<TreeVariable> Variables, IReadOnlyList<string> Problems)
{
    public static async Task<ServerTree> ReadAsync(
        ServerSettings server, PathPattern path, BrowseLimits limits, Action<string> warn, CancellationToken cancel)
    {
        await using Session session = await new Connector(server, warn).ConnectAsync("SciTS browse", cancel);
        Namespaces namespaces = await session.ReadNamespacesAsync(cancel);
        TreeWalk walk = await new TreeWalk(session, namespaces, path, limits).RunAsync(cancel);
        Reading[] values = await session.ReadAsync([.. walk.Variables.Select(each => each.Node)], NodeAttribute.Value, cancel);
        string[] units = await session.ReadUnitsAsync([.. walk.Variables.Select(each => each.UnitNode)], cancel);
        IEnumerable<TreeVariable> variables = walk.Variables.Select((variable, i) =>
            new TreeVariable([.. variable.Path], TextOf(values[i]), units[i], $"{namespaces.AddressOf(variable.Node)}"));
        return new ServerTree(
            [.. variables.OrderBy(variable => string.Join('\0', variable.Path), StringComparer.Ordinal)],
            [.. walk.Problems.Select(ServerText.Printable)]);
    }

    private static string TextOf(Reading value) => value.Kind switch
    {
        ValueKind.Number => value.Number.ToString("G10", CultureInfo.InvariantCulture),
        ValueKind.Uncertain => $"{value.Text} (uncertain)",
        _ => value.Text!,
    };
}
