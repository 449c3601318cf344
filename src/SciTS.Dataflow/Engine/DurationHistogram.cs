using HdrHistogram;

namespace SciTS.Dataflow.Engine;

/// <summary>Keeps how long events took.</summary>
internal sealed class DurationHistogram
{
    private const double NanosPerSecond = 1e9;

    private readonly LongHistogram nanos =
        new(TimeSpan.FromDays(2).Ticks * TimeSpan.NanosecondsPerTick, numberOfSignificantValueDigits: 3);
    private double total;

    public void Record(double seconds)
    {
        total += seconds;
        nanos.RecordValue((long)(seconds * NanosPerSecond));
    }

    public void Reset()
    {
        total = 0;
        nanos.Reset();
    }

    public Latency? Read() =>
        nanos.TotalCount == 0 ? null : new Latency(total / nanos.TotalCount, nanos.GetValueAtPercentile(99) / NanosPerSecond);
}

/// <summary>In seconds.</summary>
public sealed record Latency(double Mean, double P99);
