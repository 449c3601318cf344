using System.Text.Json.Serialization;

namespace SciTS.Benchmark.Generators;

public enum Timestamps
{
    Regular,

    /// <summary>Each sample lies at a random point of its period.</summary>
    Irregular,
}

/// <param name="File">Its name, without the folder.</param>
/// <param name="Samples">Without repeats.</param>
/// <param name="Digest">SHA-256 of those samples.</param>
public sealed record RecordingSpec(string File, long Samples, string Digest);

/// <summary>All that determines the rows of a data set. Two tables with equal specs hold the same rows.</summary>
public sealed record DataSpec
{
    public required int Sensors { get; init; }

    public required long StartMicros { get; init; }

    public required long PeriodMicros { get; init; }

    public required long Rows { get; init; }

    /// <summary>Values per row.</summary>
    public int Dimensions { get; init; } = 1;

    /// <summary>Takes the place of the generator. The period is then a sensor's mean.</summary>
    public RecordingSpec? Recording { get; init; }

    public GeneratorKind Generator { get; init; }

    /// <summary>
    /// Values are rounded to 32 bits, so that a table of the original SciTS's first version holds them exactly.
    /// </summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public bool SinglePrecision { get; init; }

    public long Seed { get; init; } = 1;

    public Timestamps Timestamps { get; init; }

    /// <summary>The share of samples that are written after later ones of the same sensor.</summary>
    public double LatePercent { get; init; }

    /// <summary>A late sample is less than this many periods late.</summary>
    public long LatePeriods { get; init; }

    /// <summary>A double, since a spec that is not yet checked may span more than a long holds.</summary>
    public double SpanMicros() => Math.Ceiling((double)Rows / Sensors) * PeriodMicros;
}
