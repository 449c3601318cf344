using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>How one contender did in one case.</summary>
/// <param name="Flaw">Why the figure does not count.</param>
internal sealed record Score(Contender Contender, BenchmarkCase Case, double? Value, Interval? Interval, string? Flaw)
{
    /// <summary>Null for the size on disk.</summary>
    public StepResult? Step { get; init; }

    public LatencyStats? Latency { get; init; }

    public bool Counts => Flaw is null && Contender.Competes;

    public string Figure => Value is double value ? $"{Case.Metric.Format(value)} {Case.Metric.Unit}" : "";

    /// <summary>The confidence interval. A size is measured once and has none.</summary>
    public string Range => Step is not null && Interval is not null
        ? $"{Case.Metric.Format(Interval.Low)}–{Case.Metric.Format(Interval.High)}"
        : "";

    private double AtBest => (Case.Metric.HigherIsBetter ? Interval?.High : Interval?.Low) ?? Value!.Value;

    private double AtWorst => (Case.Metric.HigherIsBetter ? Interval?.Low : Interval?.High) ?? Value!.Value;

    /// <summary>Even at its best, against the other at its worst. A figure without an interval is taken as it stands.</summary>
    public bool IsWorseThan(Score other, double share = 0) => Case.Metric.IsWorse(AtBest, other.AtWorst, share);

    public override string ToString() => Range.Length > 0 ? $"{Figure} ({Range})" : Figure;
}
