using System.IO.Hashing;
using Microsoft.Data.Sqlite;
using Microsoft.Extensions.Logging;

namespace SciTS.Gateway.Spool;

internal sealed record BatchHeader(
    long Sequence, StreamKind Stream, long First, long End, string Epoch, long Checksum, long Length)
{
    public int Count => (int)(End - First);
}

/// <summary>The table of spooled batches. One instance serves one caller at a time.</summary>
internal sealed class BatchTable(SpoolFile file) : IDisposable
{
    private const string Headers = "SELECT sequence, stream, first_row, end_row, epoch, checksum, length(data) FROM batches";

    private readonly MemoryStream blob = new();

    public static long Bytes(SqliteConnection db) => db.Number("SELECT sum(bytes) FROM streams") ?? 0;

    public static long LastSequence(SqliteConnection db) =>
        db.Number("SELECT seq FROM sqlite_sequence WHERE name = 'batches'") ?? 0;

    /// <summary>The first batch that holds a row from <paramref name="row"/> on.</summary>
    public static BatchHeader? From(SqliteConnection db, StreamKind stream, long row) =>
        First(db, "WHERE stream = $1 AND end_row > $2 ORDER BY end_row", stream, row);

    public static BatchHeader? After(SqliteConnection db, long sequence) =>
        First(db, "WHERE sequence > $1 ORDER BY sequence", sequence);

    public static void RemoveDelivered(SqliteConnection db)
    {
        foreach (StreamKind stream in SpoolRows.Streams)
        {
            db.Run(
                "DELETE FROM batches WHERE stream = $1 AND end_row <= (SELECT min(position) FROM cursors WHERE stream = $1)",
                stream);
        }
    }

    /// <summary>Evicts the oldest batches, except those that may have been sent: their outcome would stay unknown.</summary>
    /// <returns>The number of rows evicted.</returns>
    public static long EvictDownTo(SqliteConnection db, long bytes)
    {
        const string OldestUnsent = """
            WHERE NOT EXISTS (
                SELECT 1 FROM cursors
                WHERE cursors.stream = batches.stream
                    AND pending_end > position AND end_row > position AND first_row < pending_end)
            ORDER BY sequence
            """;
        long rows = 0;
        while (Bytes(db) > bytes && First(db, OldestUnsent) is BatchHeader oldest)
        {
            Remove(db, oldest, RowOutcome.Evicted);
            rows += oldest.Count;
        }

        return rows;
    }

    public void Append(SqliteConnection db, SpoolRows rows, string epoch)
    {
        foreach (StreamKind stream in SpoolRows.Streams)
        {
            for (int done = 0; done < rows.CountOf(stream);)
            {
                int count = BatchCodec.Encode(stream, rows, done, blob);
                long head = db.Number("SELECT head FROM streams WHERE stream = $1", stream)!.Value;
                long checksum = Checksum(stream, head, head + count);
                long sequence = db.Number(
                    "INSERT INTO batches VALUES (NULL, $1, $2, $3, $4, $5, $6, zeroblob($7)) RETURNING sequence",
                    stream, head, head + count, epoch, file.Clock.Now(), checksum, blob.Length)!.Value;
                db.WriteBlob("batches", sequence, blob);
                done += count;
            }
        }
    }

    /// <summary>Adds the batch's rows within [first, end). A damaged batch is set aside and counted instead.</summary>
    public void Read(SqliteConnection db, BatchHeader batch, long first, long end, SpoolRows rows)
    {
        db.ReadBlob("batches", batch.Sequence, blob);
        if (Checksum(batch.Stream, batch.First, batch.End) == batch.Checksum)
        {
            (first, end) = (Math.Max(first, batch.First), Math.Min(end, batch.End));
            BatchCodec.Decode(batch.Stream, blob.Bytes(), (int)(first - batch.First), (int)(end - first), rows);
            return;
        }

        string aside = Path.Combine(file.Folder, $"damaged-batch-{batch.Sequence}.bin");
        File.WriteAllBytes(aside, blob.ToArray());
        Remove(db, batch, RowOutcome.Damaged);
        file.Log.LogError(
            "A batch of {Count:N0} rows was damaged. It is counted, and kept as {Path}. Check the disk.", batch.Count, aside);
    }

    public void Dispose() => blob.Dispose();

    private static void Remove(SqliteConnection db, BatchHeader batch, RowOutcome outcome)
    {
        CursorTable.WriteOff(db, batch, outcome);
        db.Run("DELETE FROM batches WHERE sequence = $1", batch.Sequence);
    }

    private static BatchHeader? First(SqliteConnection db, string clauses, params object[] values) => db
        .Rows($"{Headers} {clauses} LIMIT 1", values)
        .Select(row => new BatchHeader(
            row.GetInt64(0), (StreamKind)row.GetInt64(1), row.GetInt64(2), row.GetInt64(3),
            row.GetString(4), row.GetInt64(5), row.GetInt64(6)))
        .FirstOrDefault();

    /// <summary>The seed makes it cover the header too.</summary>
    private long Checksum(StreamKind stream, long first, long end) =>
        (long)XxHash3.HashToUInt64(blob.Bytes(), (first << 17) ^ (end << 1) ^ (long)stream);
}
