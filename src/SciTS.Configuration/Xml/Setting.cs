namespace SciTS.Configuration.Xml;

/// <summary>An attribute as it stands in the file.</summary>
public sealed record Setting(string Name, string Value, int Line);
