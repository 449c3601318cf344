namespace SciTS.Sources.OpcUa;

/// <summary>A server's namespaces at one moment. Inside a session, a node is the text of its id with the index.</summary>
internal sealed class Namespaces(string[] uris)
{
    public override string ToString() => string.Join(", ", uris);

    /// <summary>Null if the server lacks the namespace.</summary>
    public string? NodeOf(NodeAddress address)
    {
        int index = address.NamespaceUri is null ? address.NamespaceIndex : Array.IndexOf(uris, address.NamespaceUri);
        return index < 0 ? null : new NodeAddress(null, index, address.Identifier).ToString();
    }

    /// <summary>The form that stays true when the indexes move.</summary>
    public NodeAddress AddressOf(string node) =>
        NodeAddress.Parse(node) is var address && address.NamespaceIndex > 0 && address.NamespaceIndex < uris.Length
            && uris[address.NamespaceIndex] is { Length: > 0 } uri
            ? address with { NamespaceUri = uri }
            : address;
}
