using System.Globalization;
using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>Copies all that can be read from a damaged spool into a new one. The damaged file is kept.</summary>
internal static class SpoolRepair
{
    /// <returns>What was done, for the log.</returns>
    public static string Salvage(string path, IReadOnlyList<string> databases, DateTimeOffset now)
    {
        string fresh = path + ".new";
        string time = now.ToString("yyyyMMdd-HHmmss-fff", CultureInfo.InvariantCulture);
        string aside = Path.Combine(Path.GetDirectoryName(path)!, $"damaged-{time}.db");
        Array.ForEach([fresh, fresh + "-wal"], File.Delete);
        long batches, unaccounted;
        using (SqliteConnection target = SpoolSchema.Open(fresh))
        using (SqliteConnection source = Sqlite.Connect(path))
        {
            target.Run("BEGIN");
            Copy(source, target, "streams", "stream, head, 0");
            batches = Copy(source, target, "batches", "*");
            bool hasLedger = Copy(source, target, "cursors", "*") > 0;
            Array.ForEach(OtherTables(target), table => Copy(source, target, table, "*"));
            unaccounted = hasLedger ? CursorTable.WriteOffMissingRows(target) : -1;
            foreach (string database in databases)
            {
                CursorTable.AddIfMissing(target, database, withBacklog: true);
            }

            target.Run("COMMIT");
        }

        if (File.Exists(path + "-wal"))
        {
            File.Move(path + "-wal", aside + "-wal");
        }

        File.Move(path, aside);
        FinishInterrupted(path);
        string loss = unaccounted < 0
            ? "Its ledger was unreadable, so the loss is unknown and the ledger starts again"
            : $"{unaccounted:N0} waiting rows were not, and count as damaged";
        return $"{path} was damaged, and is kept as {aside}. {batches:N0} batches were saved. {loss}. Check the disk.";
    }

    /// <summary>The last step of a repair, which a crash may have cut off.</summary>
    public static void FinishInterrupted(string path)
    {
        if (!File.Exists(path) && File.Exists(path + ".new"))
        {
            File.Move(path + ".new", path);
        }
    }

    private static string[] OtherTables(SqliteConnection db) =>
    [
        .. db.Rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
            .Select(row => row.GetString(0))
            .Except(["streams", "batches", "cursors", "sqlite_sequence"]),
    ];

    private static long Copy(SqliteConnection source, SqliteConnection target, string table, string columns)
    {
        long copied = 0;
        foreach (object[] row in new DamagedTable(source, table, columns).ReadableRows())
        {
            string values = string.Join(", ", row.Select((_, i) => $"${i + 1}"));
            // A row that breaks a constraint is itself damaged.
            target.Run($"INSERT OR {(table == "streams" ? "REPLACE" : "IGNORE")} INTO {table} VALUES ({values})", row);
            copied++;
        }

        return copied;
    }
}
