using System.Runtime.CompilerServices;

namespace SciTS.Benchmark.Generators;

/// <summary>Randomness without state: the same key and inputs give the same bits, in any order and on any machine.</summary>
internal readonly record struct Hash(ulong Bits)
{
    /// <summary>Separate uses of one seed must not correlate. The numbers are part of the generators' output.</summary>
    public enum Use
    {
        Value = 1,
        Jitter = 2,
        Lateness = 3,
        Query = 4,
        Shape = 5,
        Dimension = 6,
        Stretch = 7,
        Copy = 8,
    }

    /// <summary>Uniform in [0, 1).</summary>
    public double Fraction => (long)(Bits >> 11) * (1.0 / (1L << 53));

    public static Hash Of(long seed, Use use) => new Hash((ulong)seed).With((long)use);

    /// <summary>A seed for one of several parts, whose values must not repeat each other's.</summary>
    public static long SeedFor(long seed, Use use, long part) => (long)(Of(seed, use).With(part).Bits >> 1);

    /// <summary>Output number <paramref name="input"/> of the SplitMix64 sequence that starts from this hash.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Hash With(long input)
    {
        ulong z = Bits + ((ulong)input * 0x9E3779B97F4A7C15);
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
        return new Hash(z ^ (z >> 31));
    }

    /// <summary>Uniform in [0, <paramref name="count"/>).</summary>
    public long Below(long count) => (long)(Fraction * count);
}
