using SciTS.Gateway.Alarms;
using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Health;

/// <summary>All that the page shows without asking a database, so that it still works when none answers.</summary>
/// <param name="Findings">The worst first.</param>
/// <param name="Rates">Values a second, by source.</param>
public sealed record Overview(
    long Time,
    Finding[] Findings,
    GatewayStatus Status,
    Dictionary<string, double> Rates,
    ProgramView[] Programs,
    AlarmView[] Alarms)
{
    /// <summary>The alarm that the banner should name, if any.</summary>
    public BannerAlarm? BannerAlarm { get; init; }
}

public sealed record BannerAlarm(string Where, Severity Severity);

/// <param name="Value">The sensor's present one.</param>
public sealed record AlarmView(long Sensor, string Name, string Text, long Since, long? Until, double? Value, string Unit);

/// <param name="Section">The part of the page that it belongs to.</param>
/// <param name="Times">Those of the readings' trends.</param>
public sealed record ProgramView(string Section, string Name, string State, Level Level, long[] Times, ReadingView[] Readings);

/// <param name="Value">A gauge's value or a counter's rate. Null while it is not known.</param>
/// <param name="Recent">How far a counter rose in the last five minutes.</param>
/// <param name="Trend">Empty if it is not drawn.</param>
public sealed record ReadingView(
    CounterRole Role, string Label, string Unit, long Sensor, double? Value, double Recent, double Total,
    Level Level, float?[] Trend);
