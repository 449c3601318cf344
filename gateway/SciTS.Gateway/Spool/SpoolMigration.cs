using System.IO.Hashing;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>
/// Brings a spool of format 1 into format 2. One short transaction changes the tables, and sets the batches aside. They then
/// move in steps, each a transaction, so the next start goes on where a kill has left off, and the file hardly grows.
/// A batch keeps its rows' numbers and its epoch, and so a pending delivery keeps its key.
/// </summary>
internal static class SpoolMigration
{
    public const string OldBatches = "format_1_batches";
    public const int OldColumns = 8;

    public const string OldBatchesDefinition = $"""
        CREATE TABLE {OldBatches} (sequence INTEGER PRIMARY KEY, stream, first_row, end_row, epoch, spooled_at, checksum, data);
        """;

    private const int ColumnWidth = 8;
    private const long BytesInAStep = 16_000_000;

    public static string ChangeOfTables(string newTables) => $"""
        DROP TRIGGER batch_added;
        DROP TRIGGER batch_removed;
        DROP INDEX batches_by_row;
        ALTER TABLE batches RENAME TO {OldBatches};
        UPDATE sqlite_sequence SET name = 'batches';
        ALTER TABLE streams ADD COLUMN since INTEGER;
        UPDATE streams SET bytes = 0;
        {newTables}
        """;

    public static bool IsUnfinished(SqliteConnection db) =>
        db.Number("SELECT 1 FROM sqlite_schema WHERE name = $1", OldBatches) is not null;

    /// <summary>Runs within a transaction. A damaged batch is only set aside; the audit then finds its rows missing.</summary>
    public static void MoveSome(SqliteConnection db, BatchTable batches, string folder)
    {
        using var rows = new SpoolRows();
        for (long moved = 0; moved < BytesInAStep;)
        {
            OldBatch? old = db.Rows($"SELECT * FROM {OldBatches} ORDER BY sequence LIMIT 1").Select(OldBatch.In).FirstOrDefault();
            if (old is null)
            {
                db.Run($"DROP TABLE {OldBatches}");
                return;
            }

            db.Run($"DELETE FROM {OldBatches} WHERE sequence = $1", old.Place.Sequence);
            moved += old.Data.Length;
            if (old.IsSound)
            {
                old.Decode(rows);
                batches.Insert(db, old.Place, rows, first: 0);
            }
            else
            {
                File.WriteAllBytes(Path.Combine(folder, $"damaged-batch-{old.Place.Sequence}.bin"), old.Data);
            }
        }
    }

    private sealed record OldBatch(BatchPlace Place, long End, long Checksum, byte[] Data)
    {
        public bool IsSound => Enum.IsDefined(Place.Stream)
            && Checksum == (long)XxHash3.HashToUInt64(Data, (Place.First << 17) ^ (End << 1) ^ (long)Place.Stream);

        public static OldBatch In(SqliteDataReader row) => new(
            new BatchPlace(row.Whole(0), (StreamKind)row.Whole(1), row.Whole(2), row.Text(4), row.Whole(5), Addressee: ""),
            row.Whole(3),
            row.Whole(6),
            row.GetValue(7) as byte[] ?? []);

        /// <summary>Samples are three plain columns: times, sensors, values. Events are as in format 2.</summary>
        public void Decode(SpoolRows rows)
        {
            rows.Clear();
            int count = (int)(End - Place.First);
            if (Place.Stream == StreamKind.Samples)
            {
                int column = count * ColumnWidth;
                rows.Samples.Resize(count);
                Data.AsSpan(0, column).CopyTo(MemoryMarshal.AsBytes(rows.Samples.Times));
                Data.AsSpan(column, column).CopyTo(MemoryMarshal.AsBytes(rows.Samples.Sensors));
                Data.AsSpan(2 * column, column).CopyTo(MemoryMarshal.AsBytes(rows.Samples.Values));
                return;
            }

            using var reader = new BinaryReader(new MemoryStream(Data), Encoding.UTF8);
            rows.Events.AddRange(Enumerable.Range(0, count).Select(_ => BatchCodec.ReadEvent(reader)));
        }
    }
}
