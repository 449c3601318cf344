namespace SciTS.Benchmark.Generators;

public enum GeneratorKind
{
    Uniform,
    Signal,
}

/// <summary>A value is a pure function of (seed, sensor, sample index). Kept tables rely on it never changing.</summary>
internal abstract class Generator
{
    public static Generator Create(GeneratorKind kind, long seed) =>
        kind == GeneratorKind.Signal ? new SignalGenerator(seed) : new UniformGenerator(seed);

    public abstract double ValueAt(long sensor, long index);

    /// <summary>One sample each of consecutive sensors.</summary>
    public virtual void Fill(Span<double> values, long firstSensor, long index)
    {
        for (int i = 0; i < values.Length; i++)
        {
            values[i] = ValueAt(firstSensor + i, index);
        }
    }
}
