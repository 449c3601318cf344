using SciTS.Gateway.Sources;
using SciTS.Sources.Glances;
using SciTS.Sources.OpcUa;

namespace SciTS.Cli.Serving;

/// <summary>Every kind of source that a gateway's config can name.</summary>
public static class SourceList
{
    public static IReadOnlyList<SourceKind> Kinds { get; } =
    [
        OpcUaSource.Kind,
        GlancesSource.Kind,
    ];
}
