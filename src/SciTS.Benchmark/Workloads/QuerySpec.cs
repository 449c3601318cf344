using System.Text.Json.Serialization;
using SciTS.Configuration.Text;

namespace SciTS.Benchmark.Workloads;

public enum QueryType
{
    Q1,
    Q2,
    Q3,
    Q4,
    Q5,
}

/// <summary>A family of queries that differ only in their windows and sensors.</summary>
public sealed record QuerySpec
{
    public const int DefaultWarmup = 2;

    public required QueryType Type { get; init; }

    public required long DurationMicros { get; init; }

    public required int SensorCount { get; init; }

    /// <summary>The sensors to draw from. Null means all.</summary>
    public IReadOnlyList<long>? Sensors { get; init; }

    public int Repeats { get; init; }

    public int Warmup { get; init; } = DefaultWarmup;

    public long? IntervalMicros { get; init; }

    public Aggregate? Function { get; init; }

    public double? MinValue { get; init; }

    public double? MaxValue { get; init; }

    /// <summary>Q1 reads every value of a row.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public bool AllDimensions { get; init; }

    /// <summary>Q1 reads only so many of the earliest rows.</summary>
    public int? Limit { get; init; }

    public string Describe()
    {
        string what = Type switch
        {
            QueryType.Q1 => $"raw{(AllDimensions ? ", all dimensions" : "")}{(Limit is null ? "" : $", first {Limit:N0} rows")}",
            QueryType.Q2 => "out of range",
            QueryType.Q5 => $"{Function} difference",
            _ => $"{Function}",
        };
        string buckets = IntervalMicros is long interval ? $" per {Spans.Format(interval)}" : "";
        string sensors = SensorCount == 1 ? "1 sensor" : $"{SensorCount:N0} sensors";
        return $"{Type}: {what.ToLowerInvariant()}{buckets}, {sensors}, {Spans.Format(DurationMicros)}";
    }
}
