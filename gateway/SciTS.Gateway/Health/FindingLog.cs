using Microsoft.Extensions.Logging;
using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Health;

/// <summary>Gives findings their start times, and logs when one begins, while it lasts, and when it ends.</summary>
internal sealed class FindingLog(ILogger log)
{
    private const long ReminderInterval = 5 * Micros.Minute;

    private Dictionary<string, Logged> byKey = [];

    /// <param name="findings">All that stand. One that is missing has ended.</param>
    /// <returns>Them with their start times, the worst first.</returns>
    public Finding[] Follow(IEnumerable<Finding> findings, long now)
    {
        Dictionary<string, Logged> earlier = byKey;
        byKey = [];
        foreach (Finding finding in findings.DistinctBy(finding => finding.Key))
        {
            earlier.Remove(finding.Key, out Logged? known);
            byKey[finding.Key] = known is null ? Begin(finding, now) : Continue(finding, known, now);
        }

        foreach (Finding ended in earlier.Values.Select(logged => logged.Finding).Where(finding => !finding.IsLogged))
        {
            log.LogInformation("{Where}: The finding '{Kind}' has ended.", ended.Where, ended.Kind);
        }

        return [.. byKey.Values.Select(logged => logged.Finding).OrderByDescending(finding => finding.Level)];
    }

    private static LogLevel LevelOf(Finding finding) => finding.IsFault ? LogLevel.Error : LogLevel.Warning;

    private Logged Begin(Finding finding, long now)
    {
        if (!finding.IsLogged)
        {
            log.Log(LevelOf(finding), "{Where}: {What}", finding.Where, finding.What);
        }

        return new Logged(finding.Since == 0 ? finding with { Since = now } : finding, now);
    }

    private Logged Continue(Finding finding, Logged known, long now)
    {
        finding = finding with { Since = known.Finding.Since };
        if (now - known.Time < ReminderInterval)
        {
            return known with { Finding = finding };
        }

        string since = Micros.ToIso(Micros.Bucket(finding.Since, Micros.Second));
        log.Log(LevelOf(finding), "{Where}, since {Since}: {What}", finding.Where, since, finding.What);
        return new Logged(finding, now);
    }

    private sealed record Logged(Finding Finding, long Time);
}
