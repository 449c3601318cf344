using System.Text.Json;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Health;

/// <summary>The gateway at one moment, as /healthz shows it. A <c>Problem</c> is null while all is well.</summary>
/// <param name="ActiveAlarms">They are about the experiment, so the gateway is healthy in spite of them.</param>
public sealed record GatewayStatus(
    string Name, SpoolHealth Spool, IReadOnlyList<SourceHealth> Sources, IReadOnlyList<DatabaseHealth> Databases, int ActiveAlarms)
{
    public bool Healthy => Spool.Problem is null && Sources.All(source => source.Problem is null) && Databases.All(database => database.Problem is null);

    /// <summary>Every number in it, for /metrics and for the gateway's own sensors.</summary>
    internal IEnumerable<StatusFigure> Figures() =>
    [
        .. Spool.Figures(),
        .. Sources.SelectMany(source => source.Figures()),
        .. Databases.SelectMany(database => database.Figures()),
        new("alarms", null, "active", ActiveAlarms),
    ];
}

/// <param name="Scope">spool, source, database or alarms.</param>
/// <param name="Owner">Which source or database.</param>
/// <param name="Reason">Why rows were dropped.</param>
internal sealed record StatusFigure(string Scope, string? Owner, string Name, double Value, bool IsCounter = false, string? Reason = null)
{
    public static StatusFigure Up(string scope, string? owner, string? problem) => new(scope, owner, "up", problem is null ? 1 : 0);

    public string SensorName(string gateway) => string.Join('.', new[] { "scits", gateway, Scope, Owner, Name, Reason }.OfType<string>());
}

public sealed record SpoolHealth(string? Problem, long Bytes, long CapacityBytes)
{
    internal StatusFigure[] Figures() =>
        [StatusFigure.Up("spool", null, Problem), new("spool", null, "bytes", Bytes), new("spool", null, "capacity_bytes", CapacityBytes)];
}

/// <param name="Counters">Since the gateway started.</param>
public sealed record SourceHealth(string Name, string Address, string? Problem, int Sensors, int FailedSensors, IReadOnlyDictionary<string, long> Counters)
{
    internal static SourceHealth Of(ISource source, SourceStatus status) => new(
        source.Name,
        source.Address,
        status.Problem,
        status.Sensors,
        status.FailedSensors,
        Enum.GetValues<SourceCounter>().ToDictionary(counter => JsonNamingPolicy.SnakeCaseLower.ConvertName(counter.ToString()), counter => status[counter]));

    internal StatusFigure[] Figures() =>
    [
        StatusFigure.Up("source", Name, Problem),
        new("source", Name, "sensors", Sensors),
        new("source", Name, "failed_sensors", FailedSensors),
        .. Counters.Select(counter => new StatusFigure("source", Name, counter.Key, counter.Value, IsCounter: true)),
    ];
}

/// <param name="Ledger">Over the spool's whole life. Null while the spool cannot be read.</param>
public sealed record DatabaseHealth(string Name, string Address, string? Problem, Ledger? Ledger)
{
    internal StatusFigure[] Figures() => Ledger is null ? [StatusFigure.Up("database", Name, Problem)] :
    [
        StatusFigure.Up("database", Name, Problem),
        new("database", Name, "received", Ledger.Received, IsCounter: true),
        new("database", Name, "stored", Ledger.Stored, IsCounter: true),
        new("database", Name, "waiting", Ledger.Waiting),
        new("database", Name, "dropped", Ledger.Dropped.Evicted, IsCounter: true, "evicted"),
        new("database", Name, "dropped", Ledger.Dropped.Refused, IsCounter: true, "refused"),
        new("database", Name, "dropped", Ledger.Dropped.Damaged, IsCounter: true, "damaged"),
        new("database", Name, "lag_seconds", Ledger.LagSeconds),
    ];
}
