using System.IO.Enumeration;
using System.Text.RegularExpressions;

namespace SciTS.Gateway.Sources.OpcUa;

/// <summary>
/// A path of browse names with wildcards, which selects the nodes that it matches and all below them.
/// A walk down the tree carries the set of segments that may come next, as bits.
/// </summary>
public sealed partial class PathPattern
{
    private const string Root = "Objects";
    private const string AnyDepth = "**";
    private const int MostSegments = 60;

    private readonly string text;
    private readonly string[] segments;

    private PathPattern(string text, string[] segments) => (this.text, this.segments) = (text, segments);

    public static PathPattern Everything { get; } = Parse(Root);

    /// <summary>The state at the Objects folder.</summary>
    internal ulong Start => At(0);

    public static PathPattern Parse(string text)
    {
        string[] segments = [.. Segment().Matches(text).Select(segment => segment.Value)];
        if (segments is not [Root, ..])
        {
            throw new FormatException($"A path starts with {Root}, as in {Root}/Cryostat/*Temperature.");
        }

        return segments.Length <= MostSegments
            ? new PathPattern(text, segments[1..])
            : throw new FormatException($"A path has at most {MostSegments} parts.");
    }

    /// <summary>The pattern for exactly these names below Objects.</summary>
    public static string Literal(IEnumerable<string> names) =>
        string.Join('/', names.Select(name => Special().Replace(name, @"\$0")).Prepend(Root));

    public override string ToString() => text;

    internal bool Selects(ulong state) => (state >> segments.Length & 1) != 0;

    /// <returns>The state at the child, or 0 if nothing at or below it can be selected.</returns>
    /// <param name="hidden">Whether only its own name, and no wildcard, leads to the child.</param>
    internal ulong Step(ulong state, string name, bool hidden)
    {
        ulong next = Selects(state) && !hidden ? At(segments.Length) : 0;
        for (int i = 0; i < segments.Length; i++)
        {
            if ((state >> i & 1) == 0 || (hidden && Wildcard().IsMatch(segments[i])))
            {
                continue;
            }

            if (segments[i] == AnyDepth)
            {
                next |= At(i);
            }
            else if (FileSystemName.MatchesSimpleExpression(segments[i], name, ignoreCase: false))
            {
                next |= At(i + 1);
            }
        }

        return next;
    }

    // ** may stand for no level at all.
    private ulong At(int segment) =>
        (1UL << segment) | (segment < segments.Length && segments[segment] == AnyDepth ? At(segment + 1) : 0);

    [GeneratedRegex(@"(\\.|[^/])+", RegexOptions.Singleline)]
    private static partial Regex Segment();

    [GeneratedRegex(@"\A(\\.|[^\\])*[*?]", RegexOptions.Singleline)]
    private static partial Regex Wildcard();

    [GeneratedRegex(@"[\\/*?$]")]
    private static partial Regex Special();
}
