using SciTS.Glances;

namespace SciTS.Benchmark.SystemMetrics;

/// <summary>The mean of each gauge over some samples.</summary>
internal sealed class MeanLoad
{
    private readonly Dictionary<Gauge, (double Sum, int Count)> totals = new(ReferenceEqualityComparer.Instance);

    public double? this[Gauge gauge] => totals.TryGetValue(gauge, out (double Sum, int Count) total) ? total.Sum / total.Count : null;

    public void Add(SystemSample sample)
    {
        foreach (Gauge gauge in Gauge.All)
        {
            if (gauge.Of(sample) is double value)
            {
                (double sum, int count) = totals.GetValueOrDefault(gauge);
                totals[gauge] = (sum + value, count + 1);
            }
        }
    }
}
