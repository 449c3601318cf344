namespace SciTS.Benchmark.Sizing;

/// <summary>Finds the highest rate that passes a trial, in few trials.</summary>
internal static class RateSearch
{
    private const double Stride = 4;
    private const double Precision = 1.15;

    /// <summary>Strides away from <paramref name="start"/> until the outcome changes, and then halves the gap.</summary>
    /// <returns>Null if not even <paramref name="lowest"/> passes.</returns>
    public static async Task<double?> HighestAsync(double start, double lowest, double highest, Func<double, Task<bool>> passes)
    {
        double? passed = null;
        double? failed = null;
        for (double? rate = start; rate is not null;)
        {
            if (await passes(rate.Value))
            {
                passed = rate;
            }
            else
            {
                failed = rate;
            }

            rate = (passed, failed) switch
            {
                (double low, double high) => high / low > Precision ? Math.Sqrt(low * high) : null,
                (double low, null) => low < highest ? Math.Min(low * Stride, highest) : null,
                (null, double high) => high > lowest ? Math.Max(high / Stride, lowest) : null,
                _ => null,
            };
        }

        return passed;
    }
}
