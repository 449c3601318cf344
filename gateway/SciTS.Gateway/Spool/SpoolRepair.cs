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
            batches = CopyTables(source, target, Path.GetDirectoryName(path)!);
            BookCopies.Restore(target);
            bool hasLedger = target.Number("SELECT count(*) FROM cursors") > 0;
            long missing = SpoolAudit.Run(target, Micros.FromUtc(now.UtcDateTime));
            unaccounted = hasLedger ? missing : -1;
            foreach (string database in databases)
            {
                CursorTable.AddIfMissing(target, database, withBacklog: true);
            }

            BookCopies.Save(target);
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
            : $"{unaccounted:N0} waiting rows were not, so they count as damaged and are a gap";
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

    /// <summary>The source may be of format 1, or in the middle of its migration.</summary>
    /// <returns>The number of batches.</returns>
    private static long CopyTables(SqliteConnection source, SqliteConnection target, string folder)
    {
        Copy(source, target, "streams", "stream, head, 0, NULL");
        Array.ForEach(OtherTables(target), table => Copy(source, target, table, "*"));
        target.Run(SpoolMigration.OldBatchesDefinition);
        long count = Copy(source, target, "batches", "*");
        if (HasTable(source, SpoolMigration.OldBatches))
        {
            count += Copy(source, target, SpoolMigration.OldBatches, "*");
        }

        using var batches = new BatchTable(target);
        while (SpoolMigration.IsUnfinished(target))
        {
            SpoolMigration.MoveSome(target, batches, folder);
        }

        return count;
    }

    private static bool HasTable(SqliteConnection source, string table) =>
        new DamagedTable(source, "sqlite_schema", "name").ReadableRows().Any(row => table.Equals(row[0]));

    private static string[] OtherTables(SqliteConnection db) =>
    [
        .. db.Rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
            .Select(row => row.GetString(0))
            .Except(["streams", "batches", "sqlite_sequence"]),
    ];

    private static long Copy(SqliteConnection source, SqliteConnection target, string table, string columns)
    {
        long copied = 0;
        foreach (object[] row in new DamagedTable(source, table, columns).ReadableRows())
        {
            string values = string.Join(", ", row.Select((_, i) => $"${i + 1}"));
            string into = table == "batches" && row.Length == SpoolMigration.OldColumns ? SpoolMigration.OldBatches : table;
            // A row that breaks a constraint is itself damaged.
            target.Run($"INSERT OR {(table == "streams" ? "REPLACE" : "IGNORE")} INTO {into} VALUES ({values})", row);
            copied++;
        }

        return copied;
    }
}
