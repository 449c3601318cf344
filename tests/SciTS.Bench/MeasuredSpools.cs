using System.IO.Hashing;
using System.Runtime.InteropServices;
using Microsoft.Data.Sqlite;
using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Gateway.Spool;

namespace SciTS.Bench;

internal interface IMeasuredSpool : IDisposable
{
    const int RowsInADelivery = 250_000;

    void Write(SpoolCommit commit);

    /// <returns>The number of samples.</returns>
    long ReadAll();
}

/// <summary>The gateway's own spool.</summary>
internal sealed class PackedSpool : IMeasuredSpool
{
    private readonly SpoolFile file;
    private readonly SpoolWriter writer;

    public PackedSpool(string folder)
    {
        file = new SpoolFile(folder, ["db"], NullLoggerFactory.Instance, TimeProvider.System);
        file.Transact(db => DatabaseRoster.Update(db, ["db"], []));
        writer = new SpoolWriter(file, long.MaxValue);
    }

    public void Write(SpoolCommit commit) => writer.Write(commit);

    public long ReadAll()
    {
        using var reader = new SpoolReader(file, "db");
        long count = 0;
        while (reader.Next(StreamKind.Samples, IMeasuredSpool.RowsInADelivery) is not null)
        {
            count += reader.Rows.Count;
            reader.Settle(StreamKind.Samples, RowOutcome.Stored);
        }

        return count;
    }

    public void Dispose() => file.Dispose();
}

/// <summary>Format 1's blobs with its SQLite settings. It keeps no cursors and no ledger, which flatters it.</summary>
internal sealed class PlainSpool : IMeasuredSpool
{
    private const int ColumnWidth = 8;

    private readonly SqliteConnection db;
    private readonly MemoryStream blob = new();
    private long batches;

    public PlainSpool(string folder)
    {
        db = Sqlite.Connect(Path.Combine(folder, "spool.db"));
        db.Run("""
            PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;
            PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 67108864;
            CREATE TABLE batches (sequence INTEGER PRIMARY KEY AUTOINCREMENT, checksum INTEGER NOT NULL, data BLOB NOT NULL);
            """);
    }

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
            db.Run("INSERT INTO batches VALUES ($1, $2, zeroblob($3))", ++batches, Checksum(), blob.Length);
            db.WriteBlob("batches", batches, blob);
        }

        db.Run("COMMIT");
    }

    public long ReadAll()
    {
        using var samples = new SampleBatch(IMeasuredSpool.RowsInADelivery);
        long count = 0;
        for (long sequence = 1; sequence <= batches; sequence++)
        {
            db.ReadBlob("batches", sequence, blob);
            if (Checksum() == db.Number("SELECT checksum FROM batches WHERE sequence = $1", sequence))
            {
                count += Decode(samples);
            }
        }

        return count;
    }

    public void Dispose()
    {
        blob.Dispose();
        db.Dispose();
    }

    private long Checksum() => (long)XxHash3.HashToUInt64(blob.Bytes());

    private int Decode(SampleBatch samples)
    {
        int column = (int)blob.Length / 3;
        int start = samples.Count < IMeasuredSpool.RowsInADelivery ? samples.Count : 0;
        samples.Resize(start + (column / ColumnWidth));
        blob.Bytes().AsSpan(0, column).CopyTo(MemoryMarshal.AsBytes(samples.Times[start..]));
        blob.Bytes().AsSpan(column, column).CopyTo(MemoryMarshal.AsBytes(samples.Sensors[start..]));
        blob.Bytes().AsSpan(2 * column, column).CopyTo(MemoryMarshal.AsBytes(samples.Values[start..]));
        return column / ColumnWidth;
    }
}
