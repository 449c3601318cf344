using MathNet.Numerics.Distributions;
using MathNet.Numerics.Statistics;
using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Measuring;

internal static class Confidence
{
    /// <summary>
    /// Student's 95% interval for the mean of positive values. It is taken on a log scale (the delta method),
    /// so that a few slow outliers widen it upwards and never push it below zero.
    /// </summary>
    public static Interval? OfMean(RunningStatistics values, double mean)
    {
        if (values.Count < 2 || values.Mean <= 0)
        {
            return null;
        }

        double relativeError = values.StandardDeviation / Math.Sqrt(values.Count) / values.Mean;
        double factor = Math.Exp(StudentT.InvCDF(0, 1, Math.Min(values.Count - 1, 1_000), 0.975) * relativeError);
        return new Interval(mean / factor, mean * factor);
    }
}
