using System.Text.Json;
using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports.Page.Plotting;

/// <summary>What report.js draws.</summary>
internal sealed record Chart(string Title, string XTitle, string YTitle)
{
    private static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web);

    /// <summary>The X axis's labels in order. Without them the axis is numeric.</summary>
    public IReadOnlyList<string>? Categories { get; init; }

    public IReadOnlyList<ChartLine> Lines { get; init; } = [];

    /// <summary>They put the Y axis on a log scale.</summary>
    public IReadOnlyList<Boxes> Boxes { get; init; } = [];

    public string ToJson() => JsonSerializer.Serialize(this, Options);
}

internal sealed record ChartLine(string Name, string Colour, IReadOnlyList<ChartPoint> Points, bool Dashed = false)
{
    /// <summary>The points that are no gaps.</summary>
    internal int Figures => Points.Count(point => point.Y is not null);
}

/// <param name="X">A number, or one of the chart's categories.</param>
internal sealed record ChartPoint(object X, double? Y, Interval? Interval = null);

internal sealed record Boxes(string Name, string Colour, IReadOnlyList<Box> Items);

internal sealed record Box(string Category, LatencyStats Latency);
