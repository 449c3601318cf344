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
    /// <summary>The rows that the spool holds beyond a cursor.</summary>
    private const string RowsAhead = """
        (SELECT coalesce(sum(end_row - max(first_row, position)), 0) FROM batches WHERE batches.stream = cursors.stream AND end_row > position)
        """;

    private const string Head = "(SELECT head FROM streams WHERE streams.stream = cursors.stream)";

    public static string[] Databases(SqliteConnection db) => [.. db.Rows("SELECT DISTINCT database FROM cursors").Select(row => row.GetString(0))];

    /// <param name="withBacklog">Whether the database gets the rows that the spool holds already, or only those to come.</param>
    public static void AddIfMissing(SqliteConnection db, string database, bool withBacklog) => db.Run(
        """
        INSERT OR IGNORE INTO cursors (database, stream, origin, position, pending_end)
        SELECT $1, stream, head - (SELECT coalesce(sum(end_row - first_row), 0) FROM batches WHERE $2 AND batches.stream = streams.stream),
            iif($2, 0, head), iif($2, 0, head)
        FROM streams
        """,
        database, withBacklog);

    public static void Remove(SqliteConnection db, string database) => db.Run("DELETE FROM cursors WHERE database = $1", database);

    public static (long Position, long PendingEnd) PlaceOf(SqliteConnection db, string database, StreamKind stream) => db
        .Rows("SELECT position, pending_end FROM cursors WHERE database = $1 AND stream = $2", database, stream)
        .Select(row => (row.GetInt64(0), row.GetInt64(1)))
        .Single();

    public static void SetPending(SqliteConnection db, string database, StreamKind stream, long first, long end) =>
        db.Run("UPDATE cursors SET position = $3, pending_end = $4 WHERE database = $1 AND stream = $2", database, stream, first, end);

    /// <summary>Moves the cursor past its pending rows.</summary>
    public static void Advance(SqliteConnection db, string database, StreamKind stream, RowOutcome fate) => db.Run(
        $"""
        UPDATE cursors SET position = pending_end, {fate} = {fate} + (
            SELECT coalesce(sum(min(end_row, pending_end) - max(first_row, position)), 0) FROM batches
            WHERE batches.stream = cursors.stream AND end_row > position AND first_row < pending_end AND end_row < pending_end + $3)
        WHERE database = $1 AND stream = $2
        """,
        database, stream, BatchCodec.MostRowsInABlob);

    /// <summary>Counts a batch that leaves the spool against every database that was still waiting for it.</summary>
    public static void WriteOff(SqliteConnection db, BatchHeader batch, RowOutcome fate) => db.Run(
        $"UPDATE cursors SET {fate} = {fate} + max(0, $3 - max($2, position)) WHERE stream = $1", batch.Stream, batch.First, batch.End);

    /// <summary>After a repair: counts as damaged the rows that the ledger has as waiting, but that the spool lacks.</summary>
    /// <returns>Their number, over all databases.</returns>
    public static long WriteOffMissingRows(SqliteConnection db)
    {
        const string Damaged = "SELECT sum(damaged) FROM cursors";
        long before = db.Number(Damaged) ?? 0;
        db.Run("""
            UPDATE streams SET head = max(head, (
                SELECT coalesce(max(max(pending_end, origin + stored + evicted + refused + damaged)), 0) FROM cursors WHERE cursors.stream = streams.stream))
            """);
        db.Run($"UPDATE cursors SET damaged = max(0, {Head} - origin - stored - evicted - refused - {RowsAhead})");
        return (db.Number(Damaged) ?? 0) - before;
    }

    public static Ledger LedgerOf(SqliteConnection db, string database) => db.Rows(
        $"""
        SELECT coalesce(sum({Head} - origin), 0), total(stored), total(evicted), total(refused), total(damaged),
            min((SELECT spooled_at FROM batches WHERE batches.stream = cursors.stream AND end_row > position ORDER BY end_row LIMIT 1))
        FROM cursors WHERE database = $1
        """,
        database).Select(row => new Ledger(
            row.GetInt64(0),
            row.GetInt64(1),
            new Dropped(row.GetInt64(2), row.GetInt64(3), row.GetInt64(4)),
            row.IsDBNull(5) ? 0 : Math.Max(0, Micros.Now - row.GetInt64(5)) / (double)Micros.Second)).Single();
}
