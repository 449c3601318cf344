using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>The ledger's columns.</summary>
internal enum RowOutcome
{
    Stored,
    Evicted,
    Refused,
    Damaged,
}

/// <summary>The table of each database's place in each stream, and of what became of the rows before it.</summary>
internal static class CursorTable
{
    private const string BatchesAhead = "batches WHERE batches.stream = cursors.stream AND end_row > position";
    private const string RowsAhead = $"(SELECT coalesce(sum(end_row - max(first_row, position)), 0) FROM {BatchesAhead})";
    private const string Head = "(SELECT head FROM streams WHERE streams.stream = cursors.stream)";

    /// <param name="withBacklog">Whether the database gets the rows that the spool holds already, or only those to come.</param>
    public static void AddIfMissing(SqliteConnection db, string database, bool withBacklog) => db.Run(
        """
        INSERT OR IGNORE INTO cursors (database, stream, origin, position, pending_end)
        SELECT $1, stream,
            head - (SELECT coalesce(sum(end_row - first_row), 0) FROM batches WHERE $2 AND batches.stream = streams.stream),
            iif($2, 0, head), iif($2, 0, head)
        FROM streams
        """,
        database, withBacklog);

    public static void Remove(SqliteConnection db, string database) =>
        db.Run("DELETE FROM cursors WHERE database = $1", database);

    public static (long Position, long PendingEnd) PlaceOf(SqliteConnection db, string database, StreamKind stream) => db
        .Rows("SELECT position, pending_end FROM cursors WHERE database = $1 AND stream = $2", database, stream)
        .Select(row => (row.GetInt64(0), row.GetInt64(1)))
        .Single();

    public static void SetPending(SqliteConnection db, string database, StreamKind stream, long first, long end) => db.Run(
        "UPDATE cursors SET position = $3, pending_end = $4 WHERE database = $1 AND stream = $2", database, stream, first, end);

    /// <summary>Moves the cursor past its pending rows.</summary>
    public static void Advance(SqliteConnection db, string database, StreamKind stream, RowOutcome outcome) => db.Run(
        $"""
        UPDATE cursors SET position = pending_end, {outcome} = {outcome} + (
            SELECT coalesce(sum(min(end_row, pending_end) - max(first_row, position)), 0)
            FROM {BatchesAhead} AND first_row < pending_end AND end_row < pending_end + $3)
        WHERE database = $1 AND stream = $2
        """,
        database, stream, BatchCodec.MostRowsInABlob);

    /// <summary>Counts a batch that leaves the spool against every database that was still waiting for it.</summary>
    public static void WriteOff(SqliteConnection db, BatchHeader batch, RowOutcome outcome) => db.Run(
        $"UPDATE cursors SET {outcome} = {outcome} + max(0, $3 - max($2, position)) WHERE stream = $1",
        batch.Stream, batch.First, batch.End);

    /// <summary>After a repair: counts as damaged the rows that the ledger has as waiting, but that the spool lacks.</summary>
    /// <returns>Their number, over all databases.</returns>
    public static long WriteOffMissingRows(SqliteConnection db)
    {
        const string Damaged = "SELECT sum(damaged) FROM cursors";
        long before = db.Number(Damaged) ?? 0;
        db.Run("""
            UPDATE streams SET head = max(head, (
                SELECT coalesce(max(max(pending_end, origin + stored + evicted + refused + damaged)), 0)
                FROM cursors WHERE cursors.stream = streams.stream))
            """);
        db.Run($"UPDATE cursors SET damaged = max(0, {Head} - origin - stored - evicted - refused - {RowsAhead})");
        return (db.Number(Damaged) ?? 0) - before;
    }

    public static Dictionary<string, SpooledLedger> ReadLedgers(SqliteConnection db) => db
        .Rows($"""
            SELECT database, total({Head} - origin), total(stored), total(evicted), total(refused), total(damaged),
                min((SELECT spooled_at FROM {BatchesAhead} ORDER BY end_row LIMIT 1))
            FROM cursors GROUP BY database
            """)
        .ToDictionary(row => row.GetString(0), row => new SpooledLedger(
            row.GetInt64(1),
            row.GetInt64(2),
            new DroppedRows(row.GetInt64(3), row.GetInt64(4), row.GetInt64(5)),
            row.IsDBNull(6) ? null : row.GetInt64(6)));
}
