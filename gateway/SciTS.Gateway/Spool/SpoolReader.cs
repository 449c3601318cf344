using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>
/// One database's way out of the spool. A delivery's range is saved before it is sent, so a retry sends the same rows.
/// </summary>
internal sealed class SpoolReader(SpoolFile file, string database) : IDisposable
{
    private const int MostBytes = 8_000_000;

    private readonly BatchTable batches = new(file);

    /// <summary>The rows of the last <see cref="Next"/>.</summary>
    public SpoolRows Rows { get; } = new();

    /// <summary>Whether the last <see cref="Next"/> left rows behind.</summary>
    public bool HasMore { get; private set; }

    /// <summary>Loads the delivery that is still pending, or else a new one of up to <paramref name="mostRows"/> rows.</summary>
    /// <returns>Null if nothing is waiting.</returns>
    public DeliveryKey? Next(StreamKind stream, int mostRows) => file.Transact<DeliveryKey?>(db =>
    {
        Rows.Clear();
        (long position, long pendingEnd) = CursorTable.PlaceOf(db, database, stream);
        BatchHeader? batch = BatchTable.From(db, stream, position);
        HasMore = false;
        if (batch is null)
        {
            return null;
        }

        // Databases remember keys by epoch, so a spool that was restored from a backup can never reuse one for other rows.
        string epoch = batch.Epoch;
        if (pendingEnd == position)
        {
            position = Math.Max(position, batch.First);
            pendingEnd = EndOfRun(db, batch, position + mostRows);
            CursorTable.SetPending(db, database, stream, position, pendingEnd);
        }

        while (batch is not null && batch.First < pendingEnd)
        {
            batches.Read(db, batch, position, pendingEnd, Rows);
            batch = BatchTable.From(db, stream, batch.End);
        }

        HasMore = BatchTable.From(db, stream, pendingEnd) is not null;
        return new DeliveryKey($"{epoch}-{(int)stream}", position, pendingEnd);
    });

    public void Settle(StreamKind stream, RowOutcome outcome) =>
        file.Transact(db => CursorTable.Advance(db, database, stream, outcome));

    /// <summary>Frees the rows of a delivery that is known not to be stored, so that they can go in smaller ones.</summary>
    public void Withdraw(StreamKind stream, DeliveryKey key) =>
        file.Transact(db => CursorTable.SetPending(db, database, stream, key.First, key.First));

    public void Dispose()
    {
        batches.Dispose();
        Rows.Dispose();
    }

    /// <summary>Where the unbroken rows of one epoch end, or the limit in rows or bytes if that comes first.</summary>
    private static long EndOfRun(SqliteConnection db, BatchHeader last, long limit)
    {
        long bytes = last.Length;
        while (last.End < limit && bytes < MostBytes)
        {
            BatchHeader? next = BatchTable.From(db, last.Stream, last.End);
            if (next is null || (next.First, next.Epoch) != (last.End, last.Epoch))
            {
                break;
            }

            bytes += next.Length;
            last = next;
        }

        return Math.Min(last.End, limit);
    }
}
