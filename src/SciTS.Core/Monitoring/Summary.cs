namespace SciTS.Core;

/// <summary>What a reading makes of a sensor. The numbers are stored. Of two readings at one time, the higher stands.</summary>
public enum SensorState
{
    /// <summary>Of a summary whose rows were deleted.</summary>
    Empty = 0,
    Number = 1,
    Text = 2,
    Bad = 3,
    Uncertain = 4,
    NotFinite = 5,

    /// <summary>Its imported file has ended.</summary>
    Ended = 6,
}

/// <summary>
/// A row of <c>summaries</c>: one sensor in one period, from its first reading there to its last. What it held before the first
/// and after the last is added by the reader, so a constant needs no rows and a late value changes no other period.
/// </summary>
/// <param name="Length">One of <see cref="Levels"/>, or 0 for what stood at the time before which summaries were removed.</param>
public sealed record Summary(long Sensor, long Time, long Length)
{
    public const long Quarter = 15 * Micros.Minute;

    /// <summary>Each is a multiple of the one before. The two longest find the last value of a constant in a few rows.</summary>
    public static IReadOnlyList<long> Levels { get; } =
        [Quarter, Micros.Hour, 3 * Micros.Hour, Micros.Day, 16 * Micros.Day, 256 * Micros.Day];

    /// <summary>The samples. Without any, the five figures of numbers are 0.</summary>
    public long Count { get; init; }

    public double Min { get; init; }

    public double Max { get; init; }

    public double First { get; init; }

    public double Last { get; init; }

    /// <summary>Weighted by time, over <see cref="NumberTime"/>.</summary>
    public double Mean { get; init; }

    /// <summary>For how long it held a number, outside gaps.</summary>
    public long NumberTime { get; init; }

    /// <summary>For how long it held a text, outside gaps.</summary>
    public long TextTime { get; init; }

    public long FirstTime { get; init; }

    public long LastTime { get; init; }

    /// <summary>After the last reading.</summary>
    public SensorState State { get; init; }

    /// <summary>Set if the first value is a text.</summary>
    public string? FirstText { get; init; }

    /// <summary>Set if the last value is a text.</summary>
    public string? LastText { get; init; }
}

/// <summary>The summaries of one length that begin in a range.</summary>
public readonly record struct SummaryRange(long Length, TimeRange Range);

/// <summary>The numbers are stored.</summary>
public enum SpanKind
{
    /// <summary>A copy of a gap's event, which is quick to find and outlives retention.</summary>
    Gap = 1,

    /// <summary>An imported file's first time and its last.</summary>
    Import = 2,

    /// <summary>A source was heard until the span's end, says a sample that retention has removed.</summary>
    Heard = 3,
}

/// <summary>A row of <c>summary_spans</c>. Its kind, sensor and start are its key.</summary>
public readonly record struct SensorSpan(SpanKind Kind, long Sensor, long From, long Until);
