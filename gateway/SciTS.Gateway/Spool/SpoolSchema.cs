using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

internal static class SpoolSchema
{
    public const int Format = 2;

    private const string TablesSinceFormat2 =
        $"{BatchTable.Definition} {NumberTable.Definition} {LossTable.Definition} {BookCopies.Definition}";

    private const string Tables = $"""
        {TablesSinceFormat2}

        -- head is the number of the stream's next row. since is about the time at which the rows that it still holds begin.
        CREATE TABLE streams (stream INTEGER PRIMARY KEY, head INTEGER NOT NULL, bytes INTEGER NOT NULL, since INTEGER);
        INSERT INTO streams VALUES (0, 0, 0, NULL), (1, 0, 0, NULL);

        -- Rows before position are dealt with. Those up to pending_end may have been sent, and must be sent again as they were.
        -- The database was offered head - origin rows.
        CREATE TABLE cursors (
            database TEXT NOT NULL, stream INTEGER NOT NULL, origin INTEGER NOT NULL, position INTEGER NOT NULL,
            pending_end INTEGER NOT NULL,
            stored INTEGER NOT NULL DEFAULT 0, evicted INTEGER NOT NULL DEFAULT 0, refused INTEGER NOT NULL DEFAULT 0,
            damaged INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (database, stream));

        CREATE TABLE sensors (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL, source TEXT NOT NULL, node TEXT NOT NULL, unit TEXT NOT NULL);
        CREATE TABLE sources (name TEXT PRIMARY KEY, heard_until INTEGER NOT NULL);

        -- Each sensor's last sample and event, as of the batch with this sequence. There is at most one row.
        CREATE TABLE checkpoint (sequence INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
        """;

    /// <summary>Each is a CREATE TABLE IF NOT EXISTS, so a new one needs no migration. A repair copies it by itself.</summary>
    private static readonly string[] AddedTables =
    [
        AlarmTable.Definition,
        AlarmListTables.Definition,
        NoteTable.Definition,
    ];

    /// <summary>Opens a spool, or makes an empty one. One of format 1 then has batches left to migrate.</summary>
    public static SqliteConnection Open(string path)
    {
        SqliteConnection db = Sqlite.Connect(path);
        try
        {
            long? format = db.Number("PRAGMA user_version");
            if (format > Format)
            {
                throw new SpoolException(
                    $"{path} has format {format}, and this SciTS reads up to {Format}. Run the newer SciTS that wrote it.");
            }

            // The log keeps its size between checkpoints, so that commits go on when something else fills the disk.
            db.Run("""
                PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;
                PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864;
                """);
            if (format < Format)
            {
                string change = format == 0 ? Tables : SpoolMigration.ChangeOfTables(TablesSinceFormat2);
                db.Run($"BEGIN; {change} PRAGMA user_version = {Format}; COMMIT;");
            }

            Array.ForEach(AddedTables, definition => db.Run(definition));
            return db;
        }
        catch
        {
            db.Dispose();
            throw;
        }
    }
}

/// <summary>The spool cannot be used, or not just now. The message says why, and what to do.</summary>
internal sealed class SpoolException(string message, Exception? cause = null) : IOException(message, cause);
