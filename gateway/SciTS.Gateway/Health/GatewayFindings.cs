using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;
using static System.FormattableString;

namespace SciTS.Gateway.Health;

/// <summary>Says what is wrong with the gateway's sources, spool and databases.</summary>
internal sealed class GatewayFindings
{
    private const double NearlyFull = 0.8;
    private const double LongLagSeconds = 30;

    private readonly Dictionary<string, CounterTracker> trackers = [];

    public double RateOf(SourceHealth source, long now) =>
        Follow($"received {source.Name}", now, source[SourceCounter.Received]).Rate ?? 0;

    public Finding[] Judge(GatewayStatus status, long now) =>
    [
        .. status.Sources.SelectMany(source => Judge(source, now)),
        .. Judge(status.Spool),
        .. status.Databases.SelectMany(database => Judge(database, now)),
    ];

    private static IEnumerable<Finding> Judge(SpoolHealth spool)
    {
        if (spool.Problem is string problem)
        {
            yield return new Finding(Level.Unrecorded, "spool", problem);
        }
        else if (spool.Bytes > NearlyFull * spool.CapacityBytes)
        {
            yield return new Finding(
                Level.Attention, "spool", "It is nearly full. Once it is, the oldest rows that wait are dropped.");
        }
    }

    private IEnumerable<Finding> Judge(SourceHealth source, long now)
    {
        string where = $"source {source.Name}";
        if (source.Problem is string problem)
        {
            yield return new Finding(Level.Unrecorded, where, problem);
        }
        else if (source.FailedSensors > 0)
        {
            yield return new Finding(
                Level.Attention, where, $"{CountText.Count(source.FailedSensors, "sensors")} cannot be read. The log says why.");
        }

        // A gap is recorded when it is over.
        if (Follow($"gaps {source.Name}", now, source[SourceCounter.Gaps]) is { Recent: > 0 } gaps)
        {
            yield return new Finding(
                Level.Lost, where, $"Values that no history could bring back: {CountText.Recently(gaps, "gaps")}");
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
            yield return new Finding(Level.Attention, where, $"{problem} {waiting}");
        }
        else if (database.Ledger?.LagSeconds > LongLagSeconds)
        {
            yield return new Finding(
                Level.Attention, where, Invariant($"It is {database.Ledger.LagSeconds:N0} s behind. {waiting}"));
        }

        if (database.Ledger?.Dropped is not DroppedRows dropped)
        {
            yield break;
        }

        foreach ((string cause, long rows) in new[]
        {
            ("Pushed out of the full spool", dropped.Evicted),
            ("Refused by it", dropped.Refused),
            ("Damaged in the spool", dropped.Damaged),
        })
        {
            if (Follow($"{cause} {database.Name}", now, rows) is { Recent: > 0 } loss)
            {
                yield return new Finding(loss.AsLoss, where, $"{cause}: {CountText.Recently(loss, "rows")}");
            }
        }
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
