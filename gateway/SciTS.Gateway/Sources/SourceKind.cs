using SciTS.Configuration.Xml;

namespace SciTS.Gateway.Sources;

/// <summary>Reads what is particular to a kind of source. The gateway reads its Name and its alarms.</summary>
/// <param name="folder">The one from which the config's paths start.</param>
public delegate SourceSettings SettingsReader(string name, ConfigElement element, string folder);

/// <summary>Registers a kind of source under the name of its element in the config.</summary>
public sealed record SourceKind(string Element, SettingsReader Read);
