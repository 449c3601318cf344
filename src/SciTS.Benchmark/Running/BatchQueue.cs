namespace SciTS.Benchmark.Running;

internal readonly record struct RowRange(long First, int Count)
{
    public long End => First + Count;
}

/// <summary>Hands consecutive batches to whichever client is free, and knows up to which row all are acknowledged.</summary>
internal sealed class BatchQueue(long firstRow, long endRow, int batchSize)
{
    private readonly Dictionary<long, long> aheadOfTurn = [];
    private long next = firstRow;
    private long acknowledged = firstRow;

    public long FirstRow { get; } = firstRow;

    public long AcknowledgedUpTo => Interlocked.Read(ref acknowledged);

    public bool IsComplete => AcknowledgedUpTo == endRow;

    public bool TryTake(out RowRange rows)
    {
        long first = Interlocked.Add(ref next, batchSize) - batchSize;
        rows = new RowRange(first, (int)Math.Clamp(endRow - first, 0, batchSize));
        return rows.Count > 0;
    }

    public void Acknowledge(RowRange rows)
    {
        lock (aheadOfTurn)
        {
            aheadOfTurn[rows.First] = rows.End;
            while (aheadOfTurn.Remove(acknowledged, out long end))
            {
                Interlocked.Exchange(ref acknowledged, end);
            }
        }
    }
}
