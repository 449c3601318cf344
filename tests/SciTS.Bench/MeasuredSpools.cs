using System.IO.Hashing;
using System.Runtime.InteropServices;
using Microsoft.Data.Sqlite;
using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Gateway.Spool;

namespace SciTS.Bench;

internal interface IMeasuredSpool : IDisposable
{
    const int RowsInADelivery = 250_000;

    long FileSize { get; }

    static long SizeOf(SqliteConnection db) =>
        db.Number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") ?? 0;

    void Write(SpoolCommit commit);

    /// <returns>The number of samples.</returns>
    long ReadAll();

    void RemoveAll();
}

/// <summary>The gateway's own spool.</summary>
internal sealed class PackedSpool : IMeasuredSpool
{
    private readonly SpoolFile file;
    private readonly SpoolWriter writer;
    private readonly SpoolReader reader;

    public PackedSpool(string folder)
    {
        file = new SpoolFile(folder, ["db"], NullLoggerFactory.Instance, TimeProvider.System);
        file.Transact(db => DatabaseRoster.Update(db, ["db"], []));
        writer = new SpoolWriter(file, long.MaxValue);
        reader = new SpoolReader(file, "db");
    }

    public long FileSize => file.Transact(IMeasuredSpool.SizeOf);

    public void Write(SpoolCommit commit) => writer.Write(commit);

    public void RemoveAll() => file.Transact(BatchTable.RemoveDelivered);

    public long ReadAll()
    {
        long count = 0;
        while (reader.Next(StreamKind.Samples, IMeasuredSpool.RowsInADelivery) is not null)
        {
            count += reader.Rows.Count;
            reader.Settle(StreamKind.Samples);
        }

        return count;
    }

    public void Dispose()
    {
        reader.Dispose();
        file.Dispose();
    }
}

/// <summary>Format 1's blobs, tables and transactions. It keeps no ledger, which flatters it.</summary>
internal sealed class PlainSpool : IMeasuredSpool
{
    private const int ColumnWidth = 8;

    private readonly SqliteConnection db;
    private readonly MemoryStream blob = new();
    private readonly SampleBatch delivery = new(IMeasuredSpool.RowsInADelivery);
    private long head;
    private long position;

    public PlainSpool(string folder)
    {
        // A plain connection parses each statement anew, as format 1's code did.
        db = new SqliteConnection($"Data Source={Path.Combine(folder, "spool.db")};Pooling=false");
        db.Open();
        db.Run("""
            PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;
            PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864;
            CREATE TABLE streams (head, bytes);
            CREATE TABLE cursors (position, pending_end);
            CREATE TABLE batches (sequence INTEGER PRIMARY KEY AUTOINCREMENT, end_row, checksum, data);
            CREATE INDEX batches_by_row ON batches (end_row);
            CREATE TRIGGER batch_added AFTER INSERT ON batches BEGIN
                UPDATE streams SET head = new.end_row, bytes = bytes + length(new.data);
            END;
            INSERT INTO streams VALUES (0, 0);
            INSERT INTO cursors VALUES (0, 0);
            """);
    }

    public long FileSize => IMeasuredSpool.SizeOf(db);

    public void RemoveAll() => db.Run("DELETE FROM batches WHERE end_row <= $1", position);

    public void Write(SpoolCommit commit)
    {
        SampleBatch samples = commit.Rows.Samples;
        db.Run("BEGIN");
        for (int first = 0; first < samples.Count; first += BatchCodec.MostRowsInABlob)
        {
            int count = Math.Min(BatchCodec.MostRowsInABlob, samples.Count - first);
            blob.SetLength(0);
            blob.Write(MemoryMarshal.AsBytes(samples.Times.Slice(first, count)));
            blob.Write(MemoryMarshal.AsBytes(samples.Sensors.Slice(first, count)));
            blob.Write(MemoryMarshal.AsBytes(samples.Values.Slice(first, count)));
            head += count;
            long? sequence = db.Number(
                "INSERT INTO batches VALUES (NULL, $1, $2, zeroblob($3)) RETURNING sequence", head, Checksum(), blob.Length);
            db.WriteBlob("batches", sequence!.Value, blob);
        }

        db.Run("COMMIT");
    }

    public long ReadAll()
    {
        long first = position;
        while (position < head)
        {
            delivery.Clear();
            db.Run("BEGIN");
            while (position < head && delivery.Count < IMeasuredSpool.RowsInADelivery)
            {
                position += ReadNextBatch();
            }

            db.Run("UPDATE cursors SET pending_end = $1; COMMIT; UPDATE cursors SET position = $1", position);
        }

        return position - first;
    }

    public void Dispose()
    {
        delivery.Dispose();
        blob.Dispose();
        db.Dispose();
    }

    private long Checksum() => (long)XxHash3.HashToUInt64(blob.Bytes());

    private int ReadNextBatch()
    {
        (long sequence, long checksum) = db
            .Rows("SELECT sequence, checksum FROM batches WHERE end_row > $1 ORDER BY end_row LIMIT 1", position)
            .Select(row => (row.GetInt64(0), row.GetInt64(1)))
            .Single();
        db.ReadBlob("batches", sequence, blob);
        return Checksum() == checksum ? Decode(delivery) : throw new InvalidDataException($"Batch {sequence} is damaged.");
    }

    private int Decode(SampleBatch samples)
    {
        int column = (int)blob.Length / 3;
        int start = samples.Count;
        samples.Resize(start + (column / ColumnWidth));
        blob.Bytes().AsSpan(0, column).CopyTo(MemoryMarshal.AsBytes(samples.Times[start..]));
        blob.Bytes().AsSpan(column, column).CopyTo(MemoryMarshal.AsBytes(samples.Sensors[start..]));
        blob.Bytes().AsSpan(2 * column, column).CopyTo(MemoryMarshal.AsBytes(samples.Values[start..]));
        return column / ColumnWidth;
    }
}
