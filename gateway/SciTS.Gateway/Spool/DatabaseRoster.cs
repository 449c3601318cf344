using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

internal static class DatabaseRoster
{
    /// <summary>Gives new databases their cursors, and removes those of the ones that have left, but no row in silence.</summary>
    public static void Update(SqliteConnection db, IReadOnlyList<string> configured, IReadOnlyList<string> forget)
    {
        foreach ((string gone, SpooledLedger ledger) in CursorTable.ReadLedgers(db).ExceptBy(configured, each => each.Key))
        {
            if (ledger.At(now: 0).Waiting is > 0 and long waiting && !forget.Contains(gone))
            {
                throw new BadInputException(
                    $"The spool holds {waiting:N0} rows for the database {gone}, which is not in the config. "
                    + $"Give a <Database> Name=\"{gone}\", or give the rows up with --forget {gone}.");
            }

            CursorTable.Remove(db, gone);
            LossTable.Remove(db, gone);
        }

        // A new name may be an old database that was renamed, and that has the spool's rows already.
        foreach (string database in configured)
        {
            CursorTable.AddIfMissing(db, database, withBacklog: false);
        }
    }
}
