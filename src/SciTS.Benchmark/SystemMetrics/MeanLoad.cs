using SciTS.Glances;

namespace SciTS.Benchmark.SystemMetrics;

/// <summary>The mean of each figure over some samples.</summary>
internal sealed class MeanLoad
{
    private readonly Dictionary<LoadFigure, (double Sum, int Count)> totals = new(ReferenceEqualityComparer.Instance);

    public double? this[LoadFigure figure] =>
        totals.TryGetValue(figure, out (double Sum, int Count) total) ? total.Sum / total.Count : null;

    public void Add(SystemSample sample)
    {
        foreach (LoadFigure figure in LoadFigure.All)
        {
            if (figure.Of(sample) is double value)
            {
                (double sum, int count) = totals.GetValueOrDefault(figure);
                totals[figure] = (sum + value, count + 1);
            }
        }
    }
}
