namespace SciTS.Gateway.Alarms;

/// <summary>The listed alarms in numbers, those of the gateway's health too.</summary>
/// <param name="Minor">Those that stand and are not shelved.</param>
/// <param name="Major">The same.</param>
/// <param name="Unacknowledged">Those that wait for an operator, whether they stand or have ended.</param>
public sealed record AlarmTally(int Minor = 0, int Major = 0, int Unacknowledged = 0, int Shelved = 0)
{
    public static AlarmTally Of(IReadOnlyCollection<ListedAlarm> alarms) => new(
        alarms.Count(alarm => alarm is { IsActive: true, Severity: Severity.Minor }),
        alarms.Count(alarm => alarm is { IsActive: true, Severity: Severity.Major }),
        alarms.Count(alarm => alarm.AwaitsAnswer),
        alarms.Count(alarm => alarm.Shelved is not null));
}
