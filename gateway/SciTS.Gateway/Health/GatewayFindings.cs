using SciTS.Gateway.Findings;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;
using static System.FormattableString;

namespace SciTS.Gateway.Health;

/// <summary>Says what is wrong with the gateway's sources, spool and databases.</summary>
internal sealed class GatewayFindings
{
    private const double NearlyFull = 0.8;
    private const double LongLagSeconds = 30;

    /// <summary>How much later than usual a report may be on a busy machine.</summary>
    private const long Slack = 2 * Micros.Second;

    /// <summary>Gaps that come so soon after connecting are those of the outage, which is over.</summary>
    private static readonly TimeSpan TimeToCatchUp = TimeSpan.FromMinutes(1);

    private readonly Dictionary<string, CounterTracker> trackers = [];
    private readonly Dictionary<string, (long? HeardUntil, long Since)> lastReports = [];

    public double RateOf(SourceHealth source, long now) =>
        Follow($"received {source.Name}", now, source[SourceCounter.Received]).Rate ?? 0;

    public Finding[] Judge(GatewayStatus status, long now) =>
    [
        .. status.Sources.SelectMany(source => Judge(source, now)),
        .. Judge(status.Spool),
        .. status.Databases.SelectMany(database => Judge(database, now)),
        .. status.Findings,
    ];

    private static IEnumerable<Finding> Judge(SpoolHealth spool)
    {
        if (spool.Problem is string problem)
        {
            yield return new Finding(Level.Unrecorded, "spool", "down", problem) { IsLogged = !spool.IsStuck };
        }
        else if (spool.Bytes > NearlyFull * spool.CapacityBytes)
        {
            yield return new Finding(
                Level.Attention, "spool", "nearly-full", "It is nearly full. Once it is, the oldest rows that wait are dropped.");
        }
    }

    private IEnumerable<Finding> Judge(SourceHealth source, long now)
    {
        string where = $"source {source.Name}";
        long quiet = QuietTimeOf(source, now);
        if (source.Problem is string problem)
        {
            yield return new Finding(Level.Unrecorded, where, "down", problem) { IsLogged = true };
        }
        else if (source.HangsFor is TimeSpan silence)
        {
            string what = Invariant($"It is connected, but has told nothing for {silence.TotalSeconds:N0} s.");
            yield return new Finding(Level.Unrecorded, where, "hangs", what);
        }
        else if (quiet > source.UsualPause + Slack)
        {
            string what = Invariant($"It is overdue, so nothing is known of its last {quiet / Micros.Second} s.");
            yield return new Finding(Level.Attention, where, "overdue", what)
            {
                MayHideLoss = true,
                WakesNobody = true,
                IsLogged = true,
            };
        }

        if (source is { Problem: null, FailedSensors: > 0 })
        {
            string sensors = CountText.Count(source.FailedSensors, "sensors");
            string what = $"{sensors} cannot be read. The log says why.";
            yield return new Finding(Level.Unrecorded, where, "failed-sensors", what);
        }
        else if (source is { Problem: null, BadSensors: (int count, SensorInfo example) })
        {
            string others = count > 1 ? $" and of {CountText.Count(count - 1, "others")}" : "";
            string what = $"The status of {example.Name}{others} is bad, so nothing is known of what they measure.";
            yield return new Finding(Level.Attention, where, "bad-sensors", what, example.Id) { MayHideLoss = true };
        }

        if (Follow($"overflows {source.Name}", now, source[SourceCounter.Overflows]) is { Recent: > 0 } overflows)
        {
            // The server's history may bring the values back. What it does not, becomes a gap.
            string what = $"The server dropped values from a full queue: {CountText.Recently(overflows, "times")}";
            yield return new Finding(overflows.IsRising ? Level.Unrecorded : Level.Attention, where, "overflows", what);
        }

        if (Follow($"gaps {source.Name}", now, source[SourceCounter.Gaps]) is { Recent: > 0 } gaps)
        {
            string what = $"Values that no history could bring back: {CountText.Recently(gaps, "gaps")}";
            bool isLosing = gaps.IsRising && source.UpTime > TimeToCatchUp;
            yield return new Finding(isLosing ? Level.Losing : Level.Lost, where, "gaps", what) { IsFault = isLosing };
        }
    }

    private IEnumerable<Finding> Judge(DatabaseHealth database, long now)
    {
        string where = $"database {database.Name}";
        string waiting = database.Ledger is null
            ? ""
            : $"The spool holds {CountText.Count(database.Ledger.Waiting, "rows")} for it.";
        if (database is { Problem: string problem, ProblemIsLoss: false })
        {
            yield return new Finding(Level.Attention, where, "down", $"{problem} {waiting}") { IsFault = true, IsLogged = true };
        }
        else if (database.Ledger?.LagSeconds > LongLagSeconds)
        {
            string what = Invariant($"It is {database.Ledger.LagSeconds:N0} s behind. {waiting}");
            yield return new Finding(Level.Attention, where, "behind", what);
        }

        if (database.Ledger?.Dropped is not DroppedRows dropped)
        {
            yield break;
        }

        foreach ((string kind, string cause, long rows) in new[]
        {
            ("evicted", "Pushed out of the full spool", dropped.Evicted),
            ("refused", "Refused by it", dropped.Refused),
            ("damaged", "Damaged in the spool", dropped.Damaged),
        })
        {
            if (Follow($"{kind} {database.Name}", now, rows) is { Recent: > 0 } loss)
            {
                yield return new Finding(loss.AsLoss, where, kind, $"{cause}: {CountText.Recently(loss, "rows")}");
            }
        }
    }

    /// <summary>For how long a source that is up has not moved on.</summary>
    private long QuietTimeOf(SourceHealth source, long now)
    {
        if (source.Problem is not null || !lastReports.TryGetValue(source.Name, out var last)
            || last.HeardUntil != source.HeardUntil)
        {
            lastReports[source.Name] = last = (source.HeardUntil, now);
        }

        return now - last.Since;
    }

    private CounterTracker Follow(string counter, long now, long value)
    {
        if (!trackers.TryGetValue(counter, out CounterTracker? tracker))
        {
            tracker = new CounterTracker();
            trackers[counter] = tracker;
        }

        return tracker.Observe(now, new TimedValue(now, value));
    }
}
