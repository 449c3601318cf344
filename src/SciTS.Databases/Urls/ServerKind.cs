namespace SciTS.Databases;

/// <summary>What the URLs of one kind of server look like.</summary>
/// <param name="Name">The URL's scheme.</param>
/// <param name="Title">The product's name, for messages.</param>
/// <param name="LocalUrl">Where <c>deploy/servers</c> runs it.</param>
internal sealed record ServerKind(
    string Name, string Title, string LocalUrl, int Port, int TlsPort, string[] Options, string? Alias = null)
{
    public string Variable => $"SCITS_{Name.ToUpperInvariant()}_URL";
}
