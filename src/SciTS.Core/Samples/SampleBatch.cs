using System.Buffers;

namespace SciTS.Core;

/// <summary>Samples as columns in pooled memory. Fill it, write it, clear it, and fill it again.</summary>
/// <param name="dimensions">Values per row.</param>
public sealed class SampleBatch(int capacity, int dimensions = 1) : IDisposable
{
    private readonly double[][] furtherValues =
        dimensions == 1 ? [] : [.. Enumerable.Range(1, dimensions - 1).Select(_ => ArrayPool<double>.Shared.Rent(capacity))];

    private long[] times = ArrayPool<long>.Shared.Rent(capacity);
    private long[] sensors = ArrayPool<long>.Shared.Rent(capacity);
    private double[] values = ArrayPool<double>.Shared.Rent(capacity);

    public int Count { get; private set; }

    public int Dimensions => 1 + furtherValues.Length;

    /// <summary>UTC microseconds since the Unix epoch.</summary>
    public Span<long> Times => times.AsSpan(0, Count);

    public Span<long> Sensors => sensors.AsSpan(0, Count);

    /// <summary>The first value of each row.</summary>
    public Span<double> Values => values.AsSpan(0, Count);

    public Span<double> ValuesOf(int dimension) => dimension == 0 ? Values : furtherValues[dimension - 1].AsSpan(0, Count);

    public void Add(long time, long sensor, double value)
    {
        int row = Count;
        if (row < times.Length && row < sensors.Length && row < values.Length && furtherValues.Length == 0)
        {
            Count = row + 1;
        }
        else
        {
            Resize(row + 1);
        }

        times[row] = time;
        sensors[row] = sensor;
        values[row] = value;
    }

    /// <summary>Keeps the rows that fit. The caller fills any new ones through the column spans.</summary>
    public void Resize(int count)
    {
        Grow(ref times, count);
        Grow(ref sensors, count);
        Grow(ref values, count);
        foreach (ref double[] column in furtherValues.AsSpan())
        {
            Grow(ref column, count);
        }

        Count = count;
    }

    public void Clear() => Count = 0;

    public void Dispose()
    {
        Count = 0;
        Replace(ref times, []);
        Replace(ref sensors, []);
        Replace(ref values, []);
        foreach (ref double[] column in furtherValues.AsSpan())
        {
            Replace(ref column, []);
        }
    }

    private void Grow<T>(ref T[] column, int count)
    {
        if (count > column.Length)
        {
            T[] larger = ArrayPool<T>.Shared.Rent(count);
            column.AsSpan(0, Count).CopyTo(larger);
            Replace(ref column, larger);
        }
    }

    private static void Replace<T>(ref T[] column, T[] replacement)
    {
        ArrayPool<T>.Shared.Return(column);
        column = replacement;
    }
}
