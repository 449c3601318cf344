using System.Text.RegularExpressions;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Findings;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Health;

/// <summary>Makes an alarm of each finding that lasts. Each has a sensor without values, which holds its events.</summary>
internal sealed partial class FindingAlarms(AlarmList list, SensorCatalog catalog)
{
    /// <summary>A reconnection, or the gateway's start, should wake nobody.</summary>
    private const long Patience = 10 * Micros.Second;

    private long? started;

    /// <param name="findings">All that stand, the worst first.</param>
    public void Follow(string gateway, IEnumerable<Finding> findings, long now)
    {
        started ??= now;
        HashSet<long> standing = [];
        foreach (Finding finding in findings.Where(finding => !finding.WakesNobody))
        {
            SensorInfo sensor = SensorOf(gateway, finding);
            bool isDue = finding.Level == Level.Losing || now - finding.Since >= Patience;
            if (standing.Add(sensor.Id) && isDue)
            {
                BeginIfNews(sensor, finding, now);
                list.Reword(sensor.Id, finding.What);
            }
        }

        // What stood when the last run ended takes a moment to be found again.
        foreach (ListedAlarm alarm in list.All().Where(alarm => alarm is { Condition: AlarmCondition.Health, Until: null }))
        {
            if (!standing.Contains(alarm.Sensor) && (alarm.ListedAt >= started || now - started >= Patience))
            {
                list.End(alarm.Sensor, alarm.Condition, Math.Max(now, alarm.Since + 1));
            }
        }
    }

    private static SensorInfo SensorOf(string gateway, Finding finding)
    {
        // A source that hangs is taken as down soon after, and that is one trouble.
        string kind = finding.Kind == "hangs" ? "down" : finding.Kind;

        // Without dots, so that dashboards do not take it for one of the counters that it names.
        string name = $"scits.{gateway}.health.{Separators().Replace($"{finding.Where} {kind}", "-")}";
        return new SensorInfo(SensorInfo.IdOf(name), name, "scits");
    }

    /// <summary>Major is what loses data, and the last warning before that.</summary>
    private static Severity SeverityOf(Finding finding) =>
        finding.Level >= Level.Unrecorded || finding.Kind == "nearly-full" ? Severity.Major : Severity.Minor;

    [GeneratedRegex("[ ./]")]
    private static partial Regex Separators();

    private void BeginIfNews(SensorInfo sensor, Finding finding, long now)
    {
        ListedAlarm? known = list.FindStanding(sensor.Id, AlarmCondition.Health);
        Severity severity = SeverityOf(finding);
        if (known?.Severity >= severity || catalog.Announce(sensor) is not null)
        {
            return;
        }

        long since = known is null ? finding.Since : now;
        list.Begin(new ListedAlarm(sensor.Id, AlarmCondition.Health, sensor.Name, finding.Where, finding.What, severity, since)
        {
            Plotted = finding.Sensor,
        });
    }
}
