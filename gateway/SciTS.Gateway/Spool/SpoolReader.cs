using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>
/// One database's way out of the spool. A delivery's range is saved before it is sent, so a retry sends the same rows.
/// </summary>
internal sealed class SpoolReader(SpoolFile file, string database) : IRowQueue, IDisposable
{
    private const int MostBytes = 8_000_000;

    /// <summary>The rows of the last <see cref="Next"/>.</summary>
    public SpoolRows Rows { get; } = new();

    /// <summary>Whether the last <see cref="Next"/> left rows behind.</summary>
    public bool HasMore { get; private set; }

    /// <summary>Loads the delivery that is still pending, or else a new one of up to <paramref name="mostRows"/> rows.</summary>
    /// <returns>Null if nothing is waiting.</returns>
    public DeliveryKey? Next(StreamKind stream, int mostRows) => file.Transact<DeliveryKey?>(db =>
    {
        Rows.Clear();
        HasMore = false;
        if (stream == StreamKind.Events)
        {
            SpoolLosses(db);
        }

        (long position, long pendingEnd) = CursorTable.PlaceOf(db, database, stream);
        BatchHeader? batch = From(db, stream, position);
        // No hole is crossed before the ledger has accounted for it.
        if ((batch is null || batch.First > position) && !CursorTable.IsBalanced(db, database, stream))
        {
            file.Audit(db);
            (position, pendingEnd) = CursorTable.PlaceOf(db, database, stream);
            batch = From(db, stream, position);
        }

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
            Load(db, batch, position, pendingEnd);
            batch = From(db, stream, batch.End);
        }

        if (Rows.Count != pendingEnd - position && !CursorTable.IsBalanced(db, database, stream))
        {
            file.Audit(db);
        }

        HasMore = From(db, stream, pendingEnd) is not null;
        return new DeliveryKey($"{epoch}-{(int)stream}", position, pendingEnd);
    });

    /// <summary>A row that the database had already counts as stored.</summary>
    public void Settle(StreamKind stream, DeliveryTally tally = default) => file.Transact(db =>
    {
        CursorTable.Advance(db, database, stream, RowOutcome.Stored);
        if (tally.Refused + tally.Added > 0)
        {
            CursorTable.Amend(db, database, stream, tally.Refused, tally.Added);
        }
    });

    /// <summary>Frees the rows of a delivery that is known not to be stored, so that they can go in smaller ones.</summary>
    public void Withdraw(StreamKind stream, DeliveryKey key) =>
        file.Transact(db => CursorTable.SetPending(db, database, stream, key.First, key.First));

    public void Dispose() => Rows.Dispose();

    private BatchHeader? From(SqliteConnection db, StreamKind stream, long row) =>
        file.FindSound(db, () => BatchTable.From(db, database, stream, row));

    /// <summary>Adds the batch's rows within [first, end).</summary>
    private void Load(SqliteConnection db, BatchHeader batch, long first, long end)
    {
        int start = Rows.Count;
        if (file.TryLoad(db, batch, Rows))
        {
            int after = (int)Math.Max(0, batch.End - end);
            Rows.Remove(batch.Stream, Rows.Count - after, after);
            Rows.Remove(batch.Stream, start, (int)Math.Max(0, first - batch.First));
        }
    }

    /// <summary>
    /// Turns what this database has missed into rows for it alone. Those are never evicted, so further losses stay in their
    /// summary until the earlier gaps are delivered.
    /// </summary>
    private void SpoolLosses(SqliteConnection db)
    {
        if (!LossTable.Has(db, database) || CursorTable.HasOwnRowsWaiting(db, database, StreamKind.Events))
        {
            return;
        }

        LossTable.Read(db, database).AddRowsTo(Rows, file.SourceSensors);
        LossTable.Remove(db, database);
        file.Batches.Append(db, Rows, file.Epoch, file.Clock.Now(), addressee: database);
        foreach (StreamKind stream in SpoolRows.Streams)
        {
            CursorTable.PassOver(db, database, stream, Rows.CountOf(stream));
        }

        Rows.Clear();
    }

    /// <summary>Where the unbroken rows of one epoch end, or the limit in rows or bytes if that comes first.</summary>
    private long EndOfRun(SqliteConnection db, BatchHeader last, long limit)
    {
        long bytes = last.Length;
        while (last.End < limit && bytes < MostBytes)
        {
            BatchHeader? next = From(db, last.Stream, last.End);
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
