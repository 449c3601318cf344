namespace SciTS.Benchmark.Generators;

/// <summary>Uniform in [0, 1) with all 53 bits random, as in the original SciTS's second version.</summary>
internal sealed class FractionGenerator(long seed) : Generator
{
    private readonly Hash key = Hash.Of(seed, Hash.Use.Value);

    public override double ValueAt(long sensor, long index) => key.With(index).With(sensor).Fraction;
}
