namespace SciTS.Benchmark.Verification;

/// <summary>
/// Every aggregate of some values, in one pass. The deviation follows Welford, so a large offset costs no precision.
/// </summary>
internal struct RunningAggregates
{
    private const double RelativeTolerance = 1e-9;

    private double sum;
    private double sumOfMagnitudes;
    private double mean;
    private double squaredDistances;

    public long Count { get; private set; }

    public double Min { get; private set; }

    public double Max { get; private set; }

    public void Add(double value)
    {
        Min = Count == 0 ? value : Math.Min(Min, value);
        Max = Count == 0 ? value : Math.Max(Max, value);
        Count++;
        sum += value;
        sumOfMagnitudes += Math.Abs(value);
        double distance = value - mean;
        mean += distance / Count;
        squaredDistances += distance * (value - mean);
    }

    public readonly double? Get(Aggregate function) => function switch
    {
        Aggregate.Avg => sum / Count,
        Aggregate.Min => Min,
        Aggregate.Max => Max,
        Aggregate.Sum => sum,
        Aggregate.Count => Count,
        _ => Count > 1 ? Math.Sqrt(squaredDistances / (Count - 1)) : null,
    };

    /// <summary>Relative to the inputs, not to the result: rounding errors stay when values cancel.</summary>
    public readonly double Tolerance(Aggregate function) => function switch
    {
        Aggregate.Avg or Aggregate.Stddev => RelativeTolerance * Math.Max(Math.Abs(Min), Math.Abs(Max)),
        Aggregate.Sum => RelativeTolerance * sumOfMagnitudes,
        _ => 0,
    };
}
