using System.Globalization;
using System.Text.RegularExpressions;

namespace SciTS.Sources.OpcUa;

/// <summary>
/// A node id as a user writes it. Its namespace is a URI, or an index, which may move when the server restarts.
/// </summary>
/// <param name="Identifier">Such as <c>i=85</c>. All after <c>s=</c> is opaque.</param>
internal sealed partial record NodeAddress(string? NamespaceUri, int NamespaceIndex, string Identifier)
{
    public static NodeAddress Parse(string text)
    {
        Match match = Form().Match(text);
        string identifier = match.Groups["id"].Value;
        int index = match.Groups["index"].Success ? int.Parse(match.Groups["index"].Value, CultureInfo.InvariantCulture) : 0;
        if (!match.Success || index > ushort.MaxValue || Normalized(identifier[0], identifier[2..]) is not string value)
        {
            throw new FormatException(
                "Write a node id such as nsu=urn:example:plant;s=HV or ns=2;i=1001, as `scits browse` shows them.");
        }

        string? uri = match.Groups["uri"].Success ? match.Groups["uri"].Value.Replace("%3B", ";").Replace("%25", "%") : null;
        return new NodeAddress(uri, index, identifier[..2] + value);
    }

    public override string ToString() => (NamespaceUri, NamespaceIndex) switch
    {
        (string uri, _) => $"nsu={uri.Replace("%", "%25").Replace(";", "%3B")};{Identifier}",
        (_, 0) => Identifier,
        _ => string.Create(CultureInfo.InvariantCulture, $"ns={NamespaceIndex};{Identifier}"),
    };

    private static string? Normalized(char type, string value) => type switch
    {
        'i' => uint.TryParse(value, NumberStyles.None, null, out uint number) ? $"{number}" : null,
        'g' => Guid.TryParse(value, out Guid guid) ? guid.ToString() : null,
        'b' => Convert.TryFromBase64String(value, new byte[value.Length], out _) ? value : null,
        _ => value,
    };

    [GeneratedRegex(@"\A(ns=(?<index>[0-9]{1,5});|nsu=(?<uri>[^;]+);)?(?<id>[isgb]=.*)\z", RegexOptions.Singleline)]
    private static partial Regex Form();
}
