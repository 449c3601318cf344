namespace SciTS.Sources.OpcUa;

public static class ServerText
{
    /// <summary>A server chooses its names and values, and must not be able to forge a line or steer a terminal.</summary>
    public static string Printable(string text) => string.Concat(text.Select(c => char.IsControl(c) ? ' ' : c));
}
