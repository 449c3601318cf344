using System.Text.Json;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Findings;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Health;

/// <summary>The gateway at one moment, as /healthz shows it. A <c>Problem</c> is null while all is well.</summary>
/// <param name="ActiveAlarms">They are about the experiment, so the gateway is healthy in spite of them.</param>
public sealed record GatewayStatus(
    string Name,
    SpoolHealth Spool,
    IReadOnlyList<SourceHealth> Sources,
    IReadOnlyList<DatabaseHealth> Databases,
    int ActiveAlarms)
{
    /// <summary>All that is wrong, the worst first.</summary>
    public IReadOnlyList<Finding> Findings { get; init; } = [];

    public AlarmTally ListedAlarms { get; init; } = new();

    public bool Healthy => Spool.Problem is null
        && Sources.All(source => source.Problem is null)
        && Databases.All(database => database.Problem is null)
        && !Findings.Any(finding => finding.IsFault);

    public IEnumerable<StatusFigure> Figures() =>
    [
        .. Spool.Figures(),
        .. Sources.SelectMany(source => source.Figures()),
        .. Databases.SelectMany(database => database.Figures()),
        new("alarms", null, "active", ActiveAlarms),
        new("alarms", null, "standing", ListedAlarms.Minor, Label: ("severity", "minor")),
        new("alarms", null, "standing", ListedAlarms.Major, Label: ("severity", "major")),
        new("alarms", null, "unacknowledged", ListedAlarms.Unacknowledged),
        new("alarms", null, "shelved", ListedAlarms.Shelved),
    ];
}

public sealed record SpoolHealth(string? Problem, long Bytes, long CapacityBytes)
{
    /// <summary>Whether the problem is a disk that does not answer, which the spool itself cannot log.</summary>
    internal bool IsStuck { get; init; }

    internal StatusFigure[] Figures() =>
    [
        StatusFigure.Up("spool", null, Problem),
        new("spool", null, "bytes", Bytes),
        new("spool", null, "capacity_bytes", CapacityBytes),
    ];
}

/// <param name="Counters">Since the gateway started, by their public names.</param>
public sealed record SourceHealth(
    string Name, string Address, string? Problem, int Sensors, int FailedSensors, IReadOnlyDictionary<string, long> Counters)
{
    /// <summary>For how long it has told nothing although it is up, if that is too long.</summary>
    internal TimeSpan? HangsFor { get; init; }

    internal TimeSpan UpTime { get; init; }

    internal long? HeardUntil { get; init; }

    /// <inheritdoc cref="SourceSettings.UsualPause"/>
    internal long? UsualPause { get; init; }

    /// <summary>Those whose last word is a bad status: their number, and one of them.</summary>
    internal (int Count, SensorInfo? Example) BadSensors { get; init; }

    internal long this[SourceCounter counter] => Counters[NameOf(counter)];

    internal static SourceHealth Of(SourceSettings source, SourceStatus status) => new(
        source.Name,
        source.Address,
        status.Problem,
        status.Sensors,
        status.FailedSensors,
        Enum.GetValues<SourceCounter>().ToDictionary(NameOf, counter => status[counter]));

    internal StatusFigure[] Figures() =>
    [
        StatusFigure.Up("source", Name, Problem),
        new("source", Name, "sensors", Sensors),
        new("source", Name, "failed_sensors", FailedSensors),
        .. Counters.Select(counter => new StatusFigure("source", Name, counter.Key, counter.Value, IsCounter: true)),
    ];

    private static string NameOf(SourceCounter counter) => JsonNamingPolicy.SnakeCaseLower.ConvertName(counter.ToString());
}

/// <param name="Ledger">Over the spool's whole life. Null until the spool is open.</param>
public sealed record DatabaseHealth(string Name, string Address, string? Problem, Ledger? Ledger)
{
    /// <summary>Whether the problem is that rows were dropped lately, while the database itself answers.</summary>
    internal bool ProblemIsLoss { get; init; }

    internal StatusFigure[] Figures() => Ledger is null ? [StatusFigure.Up("database", Name, Problem)] :
    [
        StatusFigure.Up("database", Name, Problem),
        new("database", Name, "received", Ledger.Received, IsCounter: true),
        new("database", Name, "stored", Ledger.Stored, IsCounter: true),
        new("database", Name, "waiting", Ledger.Waiting),
        new("database", Name, "dropped", Ledger.Dropped.Evicted, IsCounter: true, ("reason", "evicted")),
        new("database", Name, "dropped", Ledger.Dropped.Refused, IsCounter: true, ("reason", "refused")),
        new("database", Name, "dropped", Ledger.Dropped.Damaged, IsCounter: true, ("reason", "damaged")),
        new("database", Name, "dropped", Ledger.Dropped.Lost, IsCounter: true, ("reason", "lost")),
        new("database", Name, "lag_seconds", Ledger.LagSeconds),
    ];
}
