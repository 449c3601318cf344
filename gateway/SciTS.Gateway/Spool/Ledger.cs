namespace SciTS.Gateway.Spool;

/// <summary>What became of every sample and event that was spooled for one database: received = stored + waiting + dropped.</summary>
/// <param name="LagSeconds">How long the oldest waiting row has been in the spool.</param>
public sealed record Ledger(long Received, long Stored, Dropped Dropped, double LagSeconds)
{
    public long Waiting => Received - Stored - Dropped.Evicted - Dropped.Refused - Dropped.Damaged;
}

/// <param name="Evicted">Pushed out of a full spool.</param>
/// <param name="Refused">Refused by the database, and set aside in a file.</param>
/// <param name="Damaged">Unreadable in the spool.</param>
public sealed record Dropped(long Evicted, long Refused, long Damaged);
