namespace SciTS.Gateway.Spool;

/// <summary>What became of every row that was spooled for one database: received = stored + waiting + dropped.</summary>
/// <param name="LagSeconds">How long the oldest waiting row has been in the spool.</param>
public sealed record Ledger(long Received, long Stored, DroppedRows Dropped, double LagSeconds)
{
    public long Waiting => Received - Stored - Dropped.Total;
}

/// <param name="Evicted">Pushed out of a full spool.</param>
/// <param name="Refused">Refused by the database, and set aside in a file.</param>
/// <param name="Damaged">Unreadable in the spool.</param>
/// <param name="Lost">Stored, and then gone from the database, as after restoring an older backup.</param>
public sealed record DroppedRows(long Evicted, long Refused, long Damaged, long Lost = 0)
{
    internal long Total => Evicted + Refused + Damaged + Lost;
}

/// <summary>A ledger as the spool has it. Its lag goes on growing while no transaction runs.</summary>
/// <param name="OldestWaiting">When the oldest waiting row was spooled.</param>
internal sealed record SpooledLedger(long Received, long Stored, DroppedRows Dropped, long? OldestWaiting)
{
    public Ledger At(long now) =>
        new(Received, Stored, Dropped, Math.Max(0, now - (OldestWaiting ?? now)) / (double)Micros.Second);
}
