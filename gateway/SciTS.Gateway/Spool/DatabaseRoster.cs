using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

internal static class DatabaseRoster
{
    /// <summary>Gives new databases their cursors, and removes those of the ones that have left, but never rows in silence.</summary>
    public static void Update(SqliteConnection db, string[] configured, IReadOnlyList<string> forget)
    {
        foreach (string gone in CursorTable.Databases(db).Except(configured))
        {
            long waiting = CursorTable.LedgerOf(db, gone).Waiting;
            if (waiting > 0 && !forget.Contains(gone))
            {
                throw new BadInputException($"The spool holds {waiting:N0} rows for the database {gone}, which is not in the config. "
                    + $"Give a <Database> Name=\"{gone}\", or give the rows up with --forget {gone}.");
            }

            CursorTable.Remove(db, gone);
        }

        // A new name may be an old database that was renamed, and that has the spool's rows already.
        Array.ForEach(configured, database => CursorTable.AddIfMissing(db, database, withBacklog: false));
    }
}
