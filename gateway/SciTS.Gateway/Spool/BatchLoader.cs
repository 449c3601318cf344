using Microsoft.Data.Sqlite;
using SciTS.Gateway.Findings;
using static System.FormattableString;

namespace SciTS.Gateway.Spool;

/// <summary>Reads batches, and accounts for those that are damaged: in the ledger, as a gap, and as a finding.</summary>
internal static class BatchLoader
{
    /// <summary>Looks a batch up, and looks again after an audit if its header was changed.</summary>
    public static BatchHeader? FindSound(this SpoolFile file, SqliteConnection db, Func<BatchHeader?> find)
    {
        BatchHeader? batch = find();
        if (batch is { IsSound: false })
        {
            file.Audit(db);
            batch = find();
        }

        // The audit reads the table, so only the index can still be wrong.
        return batch is { IsSound: false } ? throw Sqlite.Damage("The index of batches is wrong.") : batch;
    }

    /// <summary>Adds the batch's rows. A damaged batch is set aside and leaves the spool instead.</summary>
    public static bool TryLoad(this SpoolFile file, SqliteConnection db, BatchHeader batch, SpoolRows rows)
    {
        if (file.Batches.TryRead(db, batch, rows))
        {
            return true;
        }

        var losses = new LossTable(db);
        foreach ((string database, _) in CursorTable.WaitingFor(db, batch))
        {
            losses.Of(database).AddDamaged(batch.Earliest, batch.Latest);
        }

        losses.Save();
        CursorTable.WriteOff(db, batch, RowOutcome.Damaged);
        BatchTable.Remove(db, batch);
        string aside = Path.Combine(file.Folder, $"damaged-batch-{batch.Sequence}.bin");
        File.WriteAllBytes(aside, file.Batches.LastBlob);
        file.Findings.Report(
            "damaged",
            Level.Lost,
            Invariant($"A batch of {batch.Count:N0} rows was damaged. It is a gap, and is kept as {aside}. Check the disk."));
        return false;
    }
}
