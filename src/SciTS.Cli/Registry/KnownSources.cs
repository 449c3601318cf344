using SciTS.Gateway.Sources;
using SciTS.Sources.Glances;
using SciTS.Sources.OpcUa;

namespace SciTS.Cli.Registry;

/// <summary>Every kind of source that a gateway's config can name.</summary>
public static class KnownSources
{
    public static IReadOnlyList<SourceKind> All { get; } =
    [
        OpcUaSource.Kind,
        GlancesSource.Kind,
    ];
}
