using SciTS.Configuration.Xml;

namespace SciTS.Gateway.Sources;

/// <summary>Registers a kind of source under the name of its element in the config.</summary>
/// <param name="Read">Gets the element, and the folder from which its paths start.</param>
public sealed record SourceKind(string Element, Func<ConfigElement, string, ISource> Read);
