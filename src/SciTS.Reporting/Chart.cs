using System.Text.Json;

namespace SciTS.Reporting;

/// <summary>What charts.js draws: lines, boxes, or a timeline. Every string in it is plain text.</summary>
public sealed record Chart(string Title, string XTitle, string YTitle)
{
    private static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web);

    /// <summary>The X axis's labels in order. Without them the axis is numeric.</summary>
    public IReadOnlyList<string>? Categories { get; init; }

    public IReadOnlyList<ChartLine> Lines { get; init; } = [];

    /// <summary>They put the Y axis on a log scale.</summary>
    public IReadOnlyList<BoxSeries> Boxes { get; init; } = [];

    public Timeline? Timeline { get; init; }

    internal string ToJson() => JsonSerializer.Serialize(this, Options);
}

/// <param name="Dashed">It goes with the solid line of its colour, and has no place of its own in the legend.</param>
public sealed record ChartLine(string Name, string Colour, IReadOnlyList<ChartPoint> Points, bool Dashed = false)
{
    /// <summary>Counts the points that are no gaps.</summary>
    public int CountFigures() => Points.Count(point => point.Y is not null);
}

/// <param name="X">A number, or one of the chart's categories.</param>
public sealed record ChartPoint(object X, double? Y, ErrorBar? Interval = null);

public sealed record ErrorBar(double Low, double High);

public sealed record BoxSeries(string Name, string Colour, IReadOnlyList<Box> Items);

public sealed record Box(string Category, double Min, double P25, double P50, double Mean, double P75, double Max);

/// <summary>Curves that all have a value at each of the same times.</summary>
/// <param name="WarmUp">The time up to which the chart is shaded.</param>
public sealed record Timeline(IReadOnlyList<double> Times, double WarmUp, IReadOnlyList<TimelineCurve> Curves);

public sealed record TimelineCurve(string Name, string Colour, bool Dotted, IReadOnlyList<float> Values);
