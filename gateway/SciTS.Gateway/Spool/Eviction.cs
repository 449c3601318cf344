using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

internal static class Eviction
{
    /// <summary>Drops the oldest batches, and notes for each database what it has missed.</summary>
    /// <returns>The number of rows evicted.</returns>
    public static long EvictDownTo(SpoolFile file, SqliteConnection db, long bytes)
    {
        using var rows = new SpoolRows();
        var losses = new LossTable(db);
        long evicted = 0;
        while (BatchTable.Bytes(db) > bytes && BatchTable.OldestEvictable(db) is BatchHeader oldest)
        {
            rows.Clear();
            if (!oldest.IsSound || !file.Batches.TryRead(db, oldest, rows))
            {
                // Accounting for damage changes the stored losses too.
                losses.Save();
                DropDamaged(file, db, oldest, rows);
                continue;
            }

            foreach ((string database, long position) in CursorTable.WaitingFor(db, oldest))
            {
                losses.Of(database).AddEvicted(rows, first: (int)Math.Max(0, position - oldest.First));
            }

            CursorTable.WriteOff(db, oldest, RowOutcome.Evicted);
            BatchTable.Remove(db, oldest);
            evicted += oldest.Count;
        }

        losses.Save();
        return evicted;
    }

    private static void DropDamaged(SpoolFile file, SqliteConnection db, BatchHeader batch, SpoolRows rows)
    {
        if (batch.IsSound)
        {
            file.TryLoad(db, batch, rows);
        }
        else
        {
            file.Audit(db);
        }
    }
}
