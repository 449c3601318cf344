namespace SciTS.Benchmark.Generators;

/// <summary>
/// Which of a sensor's samples is written in which round. Its samples come in blocks, and the first few of a block are
/// held back until the block's end. That is a rotation, so it can be undone for any one sample without keeping state.
/// </summary>
internal sealed class ArrivalOrder(DataSpec spec, long rounds)
{
    private readonly Hash key = Hash.Of(spec.Seed, Hash.Use.Lateness);
    private readonly long blockLength = spec.LatePercent > 0 ? spec.LatePeriods : 1;

    public bool IsInOrder => blockLength == 1;

    public long IndexIn(long round, long sensor) => Rotate(round, sensor, direction: 1);

    public long RoundOf(long index, long sensor) => Rotate(index, sensor, direction: -1);

    /// <summary>How many samples, from the first on, every sensor has after <paramref name="roundsDone"/> rounds.</summary>
    public long CompleteAfter(long roundsDone) => roundsDone == rounds ? rounds : roundsDone - (roundsDone % blockLength);

    private long Rotate(long position, long sensor, int direction)
    {
        if (IsInOrder)
        {
            return position;
        }

        long first = position - (position % blockLength);
        long length = Math.Min(blockLength, rounds - first);
        // Rounding at random keeps the share exact on average, however short the block.
        long late = (long)((length * spec.LatePercent / 100) + key.With(first).With(sensor).Fraction);
        return first + ((position - first + length + (direction * late)) % length);
    }
}
