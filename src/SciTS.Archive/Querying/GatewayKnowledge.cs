namespace SciTS.Archive.Querying;

/// <summary>What a gateway has in memory. With it, a search and the standing alarms need no database.</summary>
/// <param name="Sensors">Its own, and a recent copy of the database's catalog.</param>
/// <param name="LacksCatalog">Whether that copy could not be read.</param>
public sealed record GatewayKnowledge(
    SensorSelector Sensors,
    bool LacksCatalog,
    Func<IEnumerable<AlarmPeriod>> StandingAlarms,
    Func<long, SensorDetails> DetailsOf);

/// <summary>What a gateway knows of a sensor that it reads, and a database does not: its description and its limits.</summary>
public readonly record struct SensorDetails(string? Description, double? LowLow, double? Low, double? High, double? HighHigh);
