namespace SciTS.Gateway.Health;

/// <summary>One number of a <see cref="GatewayStatus"/>, for /metrics and for the gateway's own sensors.</summary>
/// <param name="Scope">spool, source, database or alarms.</param>
/// <param name="Owner">Which source or database.</param>
/// <param name="Label">Tells figures of one name apart, such as the reason why rows were dropped.</param>
public sealed record StatusFigure(
    string Scope, string? Owner, string Name, double Value, bool IsCounter = false, (string Name, string Value)? Label = null)
{
    internal static StatusFigure Up(string scope, string? owner, string? problem) =>
        new(scope, owner, "up", problem is null ? 1 : 0);

    internal string SensorName(string gateway) =>
        string.Join('.', new[] { "scits", gateway, Scope, Owner, Name, Label?.Value }.OfType<string>());
}
