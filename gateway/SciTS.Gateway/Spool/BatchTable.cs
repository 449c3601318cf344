using System.IO.Hashing;
using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>
/// The table of spooled batches. An instance remembers the sensors' numbers, so it must not outlive a rollback.
/// </summary>
internal sealed class BatchTable : IDisposable
{
    public const string Definition = $"""
        -- BatchHeader explains the columns.
        CREATE TABLE batches (
            sequence INTEGER PRIMARY KEY AUTOINCREMENT, stream INTEGER NOT NULL, first_row INTEGER NOT NULL,
            end_row INTEGER NOT NULL, epoch TEXT NOT NULL, addressee TEXT NOT NULL, spooled_at INTEGER NOT NULL,
            earliest INTEGER NOT NULL, latest INTEGER NOT NULL, checksum INTEGER NOT NULL, seal INTEGER NOT NULL,
            data BLOB NOT NULL);
        CREATE INDEX batches_by_row ON batches (stream, end_row, first_row, addressee);

        -- A batch for one database tells it of its losses. It is never evicted, so it takes no room from the others.
        CREATE TRIGGER batch_added AFTER INSERT ON batches BEGIN
            UPDATE streams SET head = max(head, new.end_row) WHERE stream = new.stream;
            UPDATE streams SET since = iif(bytes = 0, new.earliest, since), bytes = bytes + length(new.data) + {Overhead}
            WHERE stream = new.stream AND new.addressee = '';
        END;
        CREATE TRIGGER batch_removed AFTER DELETE ON batches WHEN old.addressee = '' BEGIN
            UPDATE streams SET bytes = bytes - length(old.data) - {Overhead} WHERE stream = old.stream;
        END;
        """;

    /// <summary>The bytes that stand for a batch's header and its index entry.</summary>
    private const string Overhead = "150";

    private readonly NumberTable numbers;
    private readonly BatchCodec codec;
    private readonly MemoryStream blob = new();

    public BatchTable(SqliteConnection db)
    {
        numbers = new NumberTable(db);
        codec = new BatchCodec(numbers.Numbers);
    }

    public bool NumbersWereMended => numbers.WasMended;

    /// <summary>The blob that was read last.</summary>
    public byte[] LastBlob => blob.ToArray();

    public static long Bytes(SqliteConnection db) => db.Number("SELECT sum(bytes) FROM streams") ?? 0;

    public static void RecountBytes(SqliteConnection db) => db.Run($"""
        UPDATE streams SET bytes = (
            SELECT coalesce(sum(length(data) + {Overhead}), 0) FROM batches WHERE stream = streams.stream AND addressee = '')
        """);

    public static long LastSequence(SqliteConnection db) =>
        db.Number("SELECT seq FROM sqlite_sequence WHERE name = 'batches'") ?? 0;

    public static List<BatchHeader> All(SqliteConnection db) => [.. Headers(db, "")];

    /// <summary>The first batch that holds a row for the database from <paramref name="row"/> on.</summary>
    public static BatchHeader? From(SqliteConnection db, string database, StreamKind stream, long row) =>
        First(db, "WHERE stream = $1 AND end_row > $2 AND addressee IN ('', $3) ORDER BY end_row", stream, row, database);

    /// <summary>Only among the batches that are for all databases.</summary>
    public static BatchHeader? After(SqliteConnection db, long sequence) =>
        First(db, "WHERE sequence > $1 AND addressee = '' ORDER BY sequence", sequence);

    /// <summary>One that may have been sent must stay, since its outcome would be unknown for ever.</summary>
    public static BatchHeader? OldestEvictable(SqliteConnection db) => First(db, """
        WHERE addressee = '' AND NOT EXISTS (
            SELECT 1 FROM cursors
            WHERE cursors.stream = batches.stream AND pending_end > position AND end_row > position AND first_row < pending_end)
        ORDER BY sequence
        """);

    public static void Remove(SqliteConnection db, BatchHeader batch) =>
        db.Run("DELETE FROM batches WHERE sequence = $1", batch.Sequence);

    public static void RemoveDelivered(SqliteConnection db)
    {
        const string Delivered = "stream = $1 AND end_row <= (SELECT min(position) FROM cursors WHERE stream = $1)";
        foreach (StreamKind stream in SpoolRows.Streams)
        {
            if (First(db, $"WHERE {Delivered} AND addressee = '' ORDER BY end_row DESC", stream) is { IsSound: true } last)
            {
                db.Run("UPDATE streams SET since = $2 WHERE stream = $1", stream, last.Earliest);
            }

            db.Run($"DELETE FROM batches WHERE {Delivered}", stream);
        }
    }

    /// <param name="addressee">The one database that the rows are for, or empty.</param>
    public void Append(SqliteConnection db, SpoolRows rows, string epoch, long now, string addressee = "")
    {
        foreach (StreamKind stream in SpoolRows.Streams)
        {
            for (int done = 0; done < rows.CountOf(stream);)
            {
                long head = db.Number("SELECT head FROM streams WHERE stream = $1", stream)!.Value;
                var place = new BatchPlace(LastSequence(db) + 1, stream, head, epoch, now, addressee);
                done += Insert(db, place, rows, done);
            }
        }
    }

    /// <summary>Makes one batch of the rows from <paramref name="first"/> on.</summary>
    /// <returns>How many it holds.</returns>
    public int Insert(SqliteConnection db, BatchPlace place, SpoolRows rows, int first)
    {
        int count = codec.Encode(place.Stream, rows, first, blob);
        (long earliest, long latest) = rows.TimesOf(place.Stream, first, count);
        var batch = new BatchHeader(
            place.Sequence, place.Stream, place.First, place.First + count, place.Epoch, place.Addressee, place.SpooledAt,
            earliest, latest, BlobChecksum(), blob.Length);
        db.Run(
            "INSERT INTO batches VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, zeroblob($12))",
            batch.Sequence, batch.Stream, batch.First, batch.End, batch.Epoch, batch.Addressee, batch.SpooledAt,
            earliest, latest, batch.Checksum, batch.RightSeal, batch.Length);
        db.WriteBlob("batches", batch.Sequence, blob);
        numbers.SaveNew(db);
        return count;
    }

    /// <summary>Adds the rows of a batch whose header is sound.</summary>
    /// <returns>False, with nothing added, if it is damaged.</returns>
    public bool TryRead(SqliteConnection db, BatchHeader batch, SpoolRows rows)
    {
        db.ReadBlob("batches", batch.Sequence, blob);
        return BlobChecksum() == batch.Checksum && codec.TryDecode(batch.Stream, blob.Bytes(), batch.Count, rows);
    }

    public void Dispose() => blob.Dispose();

    private static BatchHeader? First(SqliteConnection db, string clauses, params object[] values) =>
        Headers(db, $"{clauses} LIMIT 1", values).FirstOrDefault();

    private static IEnumerable<BatchHeader> Headers(SqliteConnection db, string clauses, params object[] values) =>
        db.Rows($"SELECT {BatchHeader.Columns} FROM batches {clauses}", values).Select(BatchHeader.In);

    private long BlobChecksum() => (long)XxHash3.HashToUInt64(blob.Bytes());
}

/// <summary>The part of a <see cref="BatchHeader"/> that does not follow from the rows.</summary>
internal sealed record BatchPlace(long Sequence, StreamKind Stream, long First, string Epoch, long SpooledAt, string Addressee);
