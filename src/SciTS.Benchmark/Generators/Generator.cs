namespace SciTS.Benchmark.Generators;

public enum GeneratorKind
{
    Uniform,
    Signal,
    Fraction,
}

/// <summary>A value is a pure function of (seed, sensor, sample index). Kept tables rely on it never changing.</summary>
internal abstract class Generator
{
    public static Generator Create(GeneratorKind kind, long seed) => kind switch
    {
        GeneratorKind.Signal => new SignalGenerator(seed),
        GeneratorKind.Fraction => new FractionGenerator(seed),
        _ => new UniformGenerator(seed),
    };

    /// <summary>The first dimension is the same however many follow it.</summary>
    public static Generator Create(DataSpec spec, int dimension)
    {
        long seed = dimension == 0 ? spec.Seed : Hash.SeedFor(spec.Seed, Hash.Use.Dimension, dimension);
        Generator exact = Create(spec.Generator, seed);
        return spec.SinglePrecision ? new Rounded(exact) : exact;
    }

    public abstract double ValueAt(long sensor, long index);

    /// <summary>One sample each of consecutive sensors.</summary>
    public virtual void Fill(Span<double> values, long firstSensor, long index)
    {
        for (int i = 0; i < values.Length; i++)
        {
            values[i] = ValueAt(firstSensor + i, index);
        }
    }

    private sealed class Rounded(Generator exact) : Generator
    {
        public override double ValueAt(long sensor, long index) => (float)exact.ValueAt(sensor, index);
    }
}
