using System.Runtime.CompilerServices;

namespace SciTS.Benchmark.Generators;

/// <summary>Whole numbers from 0 to 2^31-1, as in the thesis. They are the worst case for compression.</summary>
internal sealed class UniformGenerator(long seed) : Generator
{
    private readonly Hash key = Hash.Of(seed, Hash.Use.Value);

    public override double ValueAt(long sensor, long index) => ValueOf(key.With(index), sensor);

    public override void Fill(Span<double> values, long firstSensor, long index)
    {
        Hash moment = key.With(index);
        for (int i = 0; i < values.Length; i++)
        {
            values[i] = ValueOf(moment, firstSensor + i);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static double ValueOf(Hash moment, long sensor) => (int)(moment.With(sensor).Bits >> 33);
}
