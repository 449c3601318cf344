using SciTS.Databases.Monitoring;
using SciTS.Databases.Shared;

namespace SciTS.Databases.Ado;

/// <summary>Stores each delivery once by moving its stream's cursor in the same transaction as the rows.</summary>
internal abstract class AdoMonitoringWriter(AdoConnection connection) : MonitoringWriter
{
    private readonly SampleBatch buffer = new(0);

    /// <summary>Starts a transaction whose commit is durable.</summary>
    protected abstract string Begin { get; }

    public override ValueTask DisposeAsync()
    {
        buffer.Dispose();
        return connection.DisposeAsync();
    }

    protected override async Task StoreAsync(DeliveryRows rows, CancellationToken cancel)
    {
        int stored = 0;
        while (stored < rows.Count)
        {
            await TransactAsync(async () => stored = await StoreNextAsync(rows, cancel), cancel);
        }
    }

    protected abstract Task AppendAsync(SampleBatch samples, CancellationToken cancel);

    protected abstract Task AppendAsync(SensorEvent[] events, CancellationToken cancel);

    /// <summary>Turns an INSERT into one that does nothing if the table has the row's key already.</summary>
    protected abstract string UnlessPresent(string insert);

    /// <summary>Where a transaction that starts at the row <paramref name="first"/> has to end.</summary>
    protected virtual int EndOfTransaction(DeliveryRows rows, int first) => rows.Count;

    protected async Task TransactAsync(Func<Task> work, CancellationToken cancel)
    {
        await connection.ExecuteAsync(Begin, cancel);
        try
        {
            await work();
        }
        catch (DatabaseException error) when (BlamesRow(error))
        {
            // Only after a refusal is the connection used again.
            await connection.ExecuteAsync("ROLLBACK", cancel);
            throw;
        }

        await connection.ExecuteAsync("COMMIT", cancel);
    }

    /// <returns>How many of the rows are stored once this transaction commits.</returns>
    private async Task<int> StoreNextAsync(DeliveryRows rows, CancellationToken cancel)
    {
        // Writing the cursor before reading it settles a race with an earlier attempt that is still running.
        string ofStream = $"WHERE target = '{rows.Table}' AND stream = '{rows.Key.Stream}'";
        string addCursor = UnlessPresent($"INSERT INTO scits_cursors VALUES ('{rows.Table}', '{rows.Key.Stream}', 0)");
        await connection.ExecuteAsync($"{addCursor};\nUPDATE scits_cursors SET next_row = next_row {ofStream}", cancel);
        string cursor = await connection.ScalarAsync($"SELECT next_row FROM scits_cursors {ofStream}", cancel);
        int first = rows.RowsBefore(TextRows.ToInt64(cursor));
        if (first == rows.Count)
        {
            return first;
        }

        int end = rows.IsDense ? EndOfTransaction(rows, first) : rows.Count;
        DeliveryRows part = rows.Slice(first, end, buffer);
        if (part.Samples is null)
        {
            await AppendAsync(part.Events, cancel);
        }
        else
        {
            await AppendAsync(part.Samples, cancel);
        }

        await connection.ExecuteAsync(
            Invariant($"UPDATE scits_cursors SET next_row = {rows.Key.End - (rows.Count - end)} {ofStream}"), cancel);
        return end;
    }
}
