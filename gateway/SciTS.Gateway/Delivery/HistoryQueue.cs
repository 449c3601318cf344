using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Delivery;

/// <summary>
/// Rows from a source's history on their way to one database. They stay in memory, since they can be read again. Any thread
/// may add rows, and one takes them.
/// </summary>
internal sealed class HistoryQueue(SpoolFile spool, string database) : IRowQueue, IDisposable
{
    private const int MostWaiting = 250_000;

    private static readonly TimeSpan Pause = TimeSpan.FromMilliseconds(50);

    private readonly string name = $"history-{Guid.NewGuid():N}";
    private readonly SpoolRows waiting = new();
    private readonly long[] positions = [0, 0];
    private readonly int[] pending = [0, 0];

    public SpoolRows Rows { get; } = new();

    public bool HasMore { get; private set; }

    public int Count
    {
        get
        {
            lock (waiting)
            {
                return waiting.Count;
            }
        }
    }

    /// <summary>Waits while the queue is full.</summary>
    public async Task AddAsync(SourceBatch batch, CancellationToken cancel)
    {
        while (Count >= MostWaiting)
        {
            await Task.Delay(Pause, spool.Clock, cancel);
        }

        lock (waiting)
        {
            Append(batch.Samples, batch.Samples.Count, waiting.Samples);
            waiting.Events.AddRange(batch.Events);
        }
    }

    public DeliveryKey? Next(StreamKind stream, int mostRows)
    {
        lock (waiting)
        {
            Rows.Clear();
            int count = pending[(int)stream] > 0 ? pending[(int)stream] : Math.Min(mostRows, waiting.CountOf(stream));
            pending[(int)stream] = count;
            HasMore = waiting.CountOf(stream) > count;
            if (stream == StreamKind.Samples)
            {
                Append(waiting.Samples, count, Rows.Samples);
            }
            else
            {
                Rows.Events.AddRange(waiting.Events.Take(count));
            }

            long first = positions[(int)stream];
            return count == 0 ? null : new DeliveryKey($"{name}-{(int)stream}", first, first + count);
        }
    }

    /// <summary>The ledger takes in only the rows that the database lacked.</summary>
    public void Settle(StreamKind stream, DeliveryTally tally)
    {
        int count = pending[(int)stream];
        spool.Transact(db => CursorTable.Amend(db, database, stream, tally.Refused, count - tally.Repeats + tally.Added));
        positions[(int)stream] += count;
        pending[(int)stream] = 0;
        lock (waiting)
        {
            if (stream == StreamKind.Events)
            {
                waiting.Events.RemoveRange(0, count);
                return;
            }

            SampleBatch samples = waiting.Samples;
            samples.Times[count..].CopyTo(samples.Times);
            samples.Sensors[count..].CopyTo(samples.Sensors);
            samples.Values[count..].CopyTo(samples.Values);
            samples.Resize(samples.Count - count);
        }
    }

    public void Withdraw(StreamKind stream, DeliveryKey key) => pending[(int)stream] = 0;

    public void Dispose()
    {
        waiting.Dispose();
        Rows.Dispose();
    }

    private static void Append(SampleBatch source, int count, SampleBatch target)
    {
        int start = target.Count;
        target.Resize(start + count);
        source.Times[..count].CopyTo(target.Times[start..]);
        source.Sensors[..count].CopyTo(target.Sensors[start..]);
        source.Values[..count].CopyTo(target.Values[start..]);
    }
}
