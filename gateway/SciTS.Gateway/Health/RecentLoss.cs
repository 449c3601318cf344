using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Health;

/// <summary>Keeps one database's dropped rows in view long enough for a monitor to see them.</summary>
internal sealed class RecentLoss(TimeProvider clock)
{
    private static readonly TimeSpan Memory = TimeSpan.FromMinutes(5);

    private readonly object gate = new();
    private long? mostSeen;
    private long? lastLoss;

    /// <returns>Whether rows were dropped lately.</returns>
    public bool Observe(DroppedRows dropped)
    {
        lock (gate)
        {
            if (dropped.Total > mostSeen)
            {
                lastLoss = clock.GetTimestamp();
            }

            mostSeen = Math.Max(dropped.Total, mostSeen ?? 0);
            return lastLoss is long time && clock.GetElapsedTime(time) < Memory;
        }
    }
}
