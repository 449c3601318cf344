using SciTS.Gateway.Alarms;

namespace SciTS.Sources.OpcUa;

internal enum ReadMode
{
    Subscribe,
    Poll,
}

/// <summary>Whose clock gives a value the time under which it is stored.</summary>
internal enum TimeOrigin
{
    Source,
    Server,
    Gateway,
}

/// <summary>One <c>&lt;OpcUa&gt;</c> element.</summary>
internal sealed record OpcUaSettings(
    string Name,
    ServerSettings Server,
    ReadMode Mode,
    bool History,
    TimeOrigin Time,
    ValueList<ListedSensor> Sensors,
    ValueList<BrowseRule> Browses)
{
    /// <summary>How many live values may wait for history. With their queues, they take about 40 MB.</summary>
    public int MostHeld { get; init; } = 500_000;

    public long ShortestInterval =>
        Sensors.Select(sensor => sensor.Sampling).Concat(Browses.Select(rule => rule.Sampling)).Min(each => each.Interval);
}

/// <param name="QueueSize">Null lets the intervals decide.</param>
internal sealed record Sampling(long Interval, Deadband? Deadband, int? QueueSize)
{
    public const long ShortestPoll = 10 * Micros.Millisecond;
}

internal readonly record struct Deadband(double Size, bool IsPercent);

/// <param name="Unit">Null asks the server.</param>
internal sealed record ListedSensor(long Id, string Name, NodeAddress Node, string? Unit, Sampling Sampling, AlarmLimits Alarms)
{
    public SensorInfo InfoIn(string source, string serversUnit) => new(Id, Name, source, $"{Node}", Unit ?? serversUnit);
}

internal sealed record BrowseRule(
    PathPattern Path, string Prefix, string? Unit, Sampling Sampling, BrowseLimits Limits, AlarmLimits Alarms);
