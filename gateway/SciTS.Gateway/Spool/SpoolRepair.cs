using System.Globalization;
using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>Copies all that can be read from a damaged spool into a new one. The damaged file is kept.</summary>
internal static class SpoolRepair
{
    /// <summary>Far more rows than one page holds, so that the copy finds its way past a bad one.</summary>
    private const int MaxFailuresInARow = 20_000;

    /// <returns>What was done, for the log.</returns>
    public static string Salvage(string path)
    {
        string fresh = path + ".new";
        string aside = Path.Combine(Path.GetDirectoryName(path)!, $"damaged-{DateTime.UtcNow.ToString("yyyyMMdd-HHmmss-fff", CultureInfo.InvariantCulture)}.db");
        Array.ForEach([fresh, fresh + "-wal"], File.Delete);
        long batches, unaccounted;
        using (SqliteConnection target = SpoolSchema.Open(fresh))
        using (SqliteConnection source = Sqlite.Connect(path))
        using (SqliteTransaction transaction = target.BeginTransaction())
        {
            Copy(source, target, "streams", "stream, head, 0");
            batches = Copy(source, target, "batches", "*");
            bool hasLedger = Copy(source, target, "cursors", "*") > 0;
            Array.ForEach(["sensors", "sources", "checkpoint"], table => Copy(source, target, table, "*"));
            unaccounted = hasLedger ? Cursors.WriteOffMissingRows(target) : -1;
            transaction.Commit();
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

    private static long Copy(SqliteConnection source, SqliteConnection target, string table, string columns)
    {
        long copied = 0;
        foreach (object[] row in ReadableRows(source, table, columns))
        {
            string values = string.Join(", ", row.Select((_, i) => $"${i + 1}"));
            // A row that breaks a constraint is itself damaged.
            target.Run($"INSERT OR {(table == "streams" ? "REPLACE" : "IGNORE")} INTO {table} VALUES ({values})", row);
            copied++;
        }

        return copied;
    }

    private static IEnumerable<object[]> ReadableRows(SqliteConnection source, string table, string columns)
    {
        long next = 0;
        for (int failures = 0; failures < MaxFailuresInARow;)
        {
            object[]? row;
            try
            {
                // With a writable schema SQLite also reads a file that is shorter than its header says.
                source.Run("PRAGMA writable_schema = ON");
                row = source.Rows($"SELECT rowid, {columns} FROM {table} WHERE rowid >= $1 ORDER BY rowid LIMIT 1", next).Select(Values).FirstOrDefault();
            }
            catch (SqliteException)
            {
                next++;
                failures++;
                continue;
            }

            if (row is null)
            {
                yield break;
            }

            next = Math.Max(next, (long)row[0]) + 1;
            failures = 0;
            yield return row[1..];
        }
    }

    private static object[] Values(SqliteDataReader row)
    {
        object[] values = new object[row.FieldCount];
        row.GetValues(values);
        return values;
    }
}
