namespace SciTS.Benchmark.Generators;

/// <summary>
/// What a slow-control sensor gives: a smooth drift around its own level, in steps of 0.01, with noise in the last digit,
/// flat for a quarter of the time, and one spike in a thousand. Values lie in 10..510, and spikes in 610..1110.
/// It uses only basic arithmetic, since sines differ between platforms.
/// </summary>
internal sealed class SignalGenerator(long seed) : Generator
{
    private const double StepsPerUnit = 100;
    private const int LowestLevel = 2_000;
    private const int LevelRange = 48_000;
    private const int MaxDrift = 999;
    private const int SpikeHeight = 60_000;
    private const int SamplesPerSpike = 1_000;
    private const int SamplesPerStretch = 128;

    private readonly Hash shapes = Hash.Of(seed, Hash.Use.Shape);
    private readonly Hash samples = Hash.Of(seed, Hash.Use.Value);

    public override double ValueAt(long sensor, long index)
    {
        Hash shape = shapes.With(sensor);
        Hash sample = samples.With(index).With(sensor);
        (long stretch, long position) = Math.DivRem(index + (long)(shape.Bits % SamplesPerStretch), SamplesPerStretch);

        double from = DriftAt(shape, stretch);
        double to = DriftAt(shape, stretch + 1);
        double x = (double)position / SamplesPerStretch;
        double drift = from + ((to - from) * x * x * (3 - (2 * x)));

        long noise = from == to ? 0 : (long)(sample.Bits % 3) - 1;
        long spike = sample.Below(SamplesPerSpike) == 0 ? SpikeHeight : 0;
        return (LowestLevel + shape.Below(LevelRange) + Math.Round(drift) + noise + spike) / StepsPerUnit;
    }

    /// <summary>
    /// The drift where a stretch begins. Half of the odd stretches begin where the one before did, which makes that one flat.
    /// </summary>
    private static double DriftAt(Hash shape, long stretch)
    {
        Hash pair = shape.With((stretch / 2) + 1);
        bool movesOn = stretch % 2 == 1 && pair.Bits % 2 == 0;
        return (((movesOn ? pair.With(1) : pair).Fraction * 2) - 1) * MaxDrift;
    }
}
