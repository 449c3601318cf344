namespace SciTS.Core;

/// <summary>The half-open range [From, To).</summary>
public readonly record struct TimeRange(long From, long To);

public enum Aggregate
{
    Avg,
    Min,
    Max,
    Sum,
    Count,

    /// <summary>The sample form. One sample gives a row without a value.</summary>
    Stddev,
}

/// <summary>
/// One of Q1-Q5. Buckets align to the Unix epoch, and a bucket or range without samples gives no row.
/// The rows of one sensor come together and in time order; the order of sensors is the database's own.
/// </summary>
public abstract record Query(TimeRange Range);

/// <summary>Q1: the samples of some sensors, as (time, sensor, value).</summary>
public sealed record RawQuery(TimeRange Range, IReadOnlyList<long> Sensors) : Query(Range)
{
    /// <summary>Asks for every value of a row, not only the first.</summary>
    public bool AllDimensions { get; init; }

    /// <summary>
    /// Asks for only so many of the earliest rows, which then come in time order with their sensors mixed.
    /// Where the limit falls among rows of one time, the database chooses.
    /// </summary>
    public int? Limit { get; init; }
}

/// <summary>Q2: the buckets in which a sensor left its limits, as (time, min, max).</summary>
public sealed record OutOfRangeQuery(TimeRange Range, long Sensor, long Interval, double MinValue, double MaxValue)
    : Query(Range);

/// <summary>Q3: one aggregate over some sensors, as (value).</summary>
public sealed record AggregateQuery(TimeRange Range, IReadOnlyList<long> Sensors, Aggregate Function) : Query(Range);

/// <summary>Q4: an aggregate per bucket and sensor, as (time, sensor, value).</summary>
public sealed record DownsampleQuery(TimeRange Range, IReadOnlyList<long> Sensors, long Interval, Aggregate Function)
    : Query(Range);

/// <summary>Q5: per bucket in which both have samples, the second sensor's aggregate minus the first's: (time, value).</summary>
public sealed record DifferenceQuery(TimeRange Range, long First, long Second, long Interval, Aggregate Function) : Query(Range);
