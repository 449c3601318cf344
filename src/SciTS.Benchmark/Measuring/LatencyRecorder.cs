using HdrHistogram;
using MathNet.Numerics.Statistics;
using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Measuring;

/// <summary>Latency statistics in the same memory for any number of operations.</summary>
internal sealed class LatencyRecorder
{
    private const long LongestNanoseconds = 7 * Micros.Day * 1_000;
    private const double NanosecondsPerMillisecond = 1e6;

    private readonly LongHistogram nanoseconds = new(LongestNanoseconds, numberOfSignificantValueDigits: 3);
    private readonly RunningStatistics milliseconds = new();

    public void Record(TimeSpan latency)
    {
        nanoseconds.RecordValue(Math.Clamp((long)latency.TotalNanoseconds, 0, LongestNanoseconds));
        milliseconds.Push(latency.TotalMilliseconds);
    }

    public LatencyStats? Stats() => milliseconds.Count == 0 ? null : new LatencyStats(
        milliseconds.Minimum,
        milliseconds.Mean,
        Percentile(25),
        Percentile(50),
        Percentile(75),
        Percentile(95),
        Percentile(99),
        milliseconds.Maximum,
        milliseconds.Count > 1 ? milliseconds.StandardDeviation : null,
        Confidence.OfMean(milliseconds, milliseconds.Mean));

    /// <summary>
    /// By nearest rank. The library rounds the rank to the nearest instead, which would hide the slowest of a few.
    /// </summary>
    private double Percentile(int percent)
    {
        long rank = ((milliseconds.Count * percent) + 99) / 100;
        double value = nanoseconds.GetValueAtPercentile(100.0 * rank / milliseconds.Count) / NanosecondsPerMillisecond;
        return Math.Clamp(value, milliseconds.Minimum, milliseconds.Maximum);
    }
}
