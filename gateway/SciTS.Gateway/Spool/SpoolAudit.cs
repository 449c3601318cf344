using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>
/// Makes the ledger true again when it disagrees with the batches. Rows that should wait but are not there count as damaged,
/// and become a gap. It reads every batch's header, so it runs only once something is known to be wrong.
/// </summary>
internal static class SpoolAudit
{
    /// <summary>How far back a gap reaches if nothing is left that tells when its rows began.</summary>
    private const long UnknownReach = Micros.Day;

    /// <returns>How many rows were missing, over all databases.</returns>
    public static long Run(SqliteConnection db, long now)
    {
        List<BatchHeader> batches = BatchTable.All(db);
        batches.FindAll(batch => !batch.IsSound).ForEach(batch => BatchTable.Remove(db, batch));
        batches.RemoveAll(batch => !batch.IsSound);
        BatchTable.RecountBytes(db);
        CursorTable.MakePlausible(db);

        var losses = new LossTable(db);
        long missing = 0;
        foreach (Imbalance cursor in CursorTable.Imbalances(db))
        {
            CursorTable.Balance(db, cursor);
            if (cursor.MissingRows > 0)
            {
                missing += cursor.MissingRows;
                foreach ((long from, long until) in HolesAhead(db, cursor, batches, now))
                {
                    losses.Of(cursor.Database).AddDamaged(from, until);
                }
            }
        }

        losses.Save();
        return missing;
    }

    /// <summary>The times of missing rows are unknown, so a hole takes in those of the batches on both its sides.</summary>
    private static List<(long From, long Until)> HolesAhead(
        SqliteConnection db, Imbalance cursor, List<BatchHeader> batches, long now)
    {
        long expected = CursorTable.PlaceOf(db, cursor.Database, cursor.Stream).Position;
        long? before = db.Number("SELECT since FROM streams WHERE stream = $1", cursor.Stream);
        List<(long, long)> holes = [];
        bool isInHole = false;
        foreach (BatchHeader batch in batches.Where(batch => batch.Stream == cursor.Stream).OrderBy(batch => batch.First))
        {
            isInHole |= batch.First > expected;
            expected = Math.Max(expected, batch.End);
            if (batch.Addressee != "")
            {
                continue;
            }

            if (isInHole)
            {
                holes.Add((before ?? (batch.Earliest - UnknownReach), batch.Latest));
            }

            (before, isInHole) = (batch.Earliest, false);
        }

        if (isInHole || expected < db.Number("SELECT head FROM streams WHERE stream = $1", cursor.Stream))
        {
            holes.Add((before ?? (now - UnknownReach), now));
        }

        return holes;
    }
}
