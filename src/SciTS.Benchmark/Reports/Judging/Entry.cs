using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>How one contender did in one challenge.</summary>
/// <param name="Flaw">Why the figure does not count.</param>
internal sealed record Entry(Contender Contender, Challenge Challenge, double? Value, Interval? Interval, string? Flaw)
{
    /// <summary>Null for the size on disk.</summary>
    public StepResult? Step { get; init; }

    public LatencyStats? Latency { get; init; }

    public bool Counts => Flaw is null && Contender.Competes;

    public string Figure => Value is double value ? $"{Challenge.Metric.Format(value)} {Challenge.Metric.Unit}" : "";

    /// <summary>The confidence interval. A size is measured once and has none.</summary>
    public string Range => Step is not null && Interval is not null
        ? $"{Challenge.Metric.Format(Interval.Low)}–{Challenge.Metric.Format(Interval.High)}"
        : "";

    private double AtBest => (Challenge.Metric.HigherIsBetter ? Interval?.High : Interval?.Low) ?? Value!.Value;

    private double AtWorst => (Challenge.Metric.HigherIsBetter ? Interval?.Low : Interval?.High) ?? Value!.Value;

    /// <summary>Even at its best, against the other at its worst. A figure without an interval is taken as it stands.</summary>
    public bool IsWorseThan(Entry other, double share = 0) => Challenge.Metric.IsWorse(AtBest, other.AtWorst, share);

    public override string ToString() => Range.Length > 0 ? $"{Figure} ({Range})" : Figure;
}
