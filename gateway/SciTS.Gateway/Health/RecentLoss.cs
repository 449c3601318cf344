using System.Diagnostics;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Health;

/// <summary>A database that answers but loses rows is not healthy. The loss stays in view long enough for a monitor to see it.</summary>
internal sealed class RecentLoss
{
    public const string Complaint = "Rows were dropped in the last five minutes. The ledger and the log say why.";

    private static readonly TimeSpan Memory = TimeSpan.FromMinutes(5);

    private readonly object gate = new();
    private long? mostSeen;
    private long? lastLoss;

    public string? Observe(Dropped dropped)
    {
        long total = dropped.Evicted + dropped.Refused + dropped.Damaged;
        lock (gate)
        {
            lastLoss = total > mostSeen ? Stopwatch.GetTimestamp() : lastLoss;
            mostSeen = Math.Max(total, mostSeen ?? 0);
            return lastLoss is long time && Stopwatch.GetElapsedTime(time) < Memory ? Complaint : null;
        }
    }
}
