using System.Text;

namespace SciTS.Core;

/// <summary>Makes text that every database stores alike. PostgreSQL has no NUL, and UTF-8 no half of a surrogate pair.</summary>
public static class StoredText
{
    /// <summary>At three bytes each, these stay under the megabyte that InfluxDB allows a field.</summary>
    public const int Longest = 256 * 1024;

    public static SensorEvent Of(SensorEvent row) => row with { Text = Of(row.Text) };

    public static SensorInfo Of(SensorInfo sensor) =>
        new(sensor.Id, Of(sensor.Name), Of(sensor.Source), Of(sensor.Node), Of(sensor.Unit));

    public static string Of(string text)
    {
        text = (text.Length > Longest ? text[..(Longest - 1)] + "…" : text).Replace('\0', '\uFFFD');
        bool hasSurrogates = text.AsSpan().ContainsAnyInRange('\uD800', '\uDFFF');
        return hasSurrogates ? Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(text)) : text;
    }
}
