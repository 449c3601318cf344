using System.Text.Json;

namespace SciTS.Glances;

/// <summary>What a Glances plugin says, or one device in it. Whatever is absent, or of another shape, reads as null.</summary>
internal readonly struct Plugin(JsonElement json)
{
    public double? Seconds => Number("time_since_update") is > 0 and double seconds ? seconds : null;

    public Plugin[] Devices =>
        json.ValueKind == JsonValueKind.Array ? [.. json.EnumerateArray().Select(device => new Plugin(device))] : [];

    /// <summary>A negative number is a counter that was reset, and so says nothing.</summary>
    public double? Number(string name) =>
        Field(name, JsonValueKind.Number)?.GetDouble() is >= 0 and <= double.MaxValue and double number ? number : null;

    /// <summary>In its first answer, Glances 4 gives a counter's whole total and no time, which yields null here.</summary>
    public double? PerSecond(string name) => Number(name) / Seconds;

    public string Text(string name) => Field(name, JsonValueKind.String)?.GetString() ?? "";

    private JsonElement? Field(string name, JsonValueKind kind) =>
        json.ValueKind == JsonValueKind.Object && json.TryGetProperty(name, out JsonElement field) && field.ValueKind == kind
            ? field
            : null;
}
