using static SciTS.Databases.History.CellType;

namespace SciTS.Databases.History;

/// <summary>The tables that hold what can be worked out from samples and events.</summary>
internal static class SummaryTables
{
    private const long FirstIsText = 1;
    private const long LastIsText = 2;

    public static OwnTable<Summary> Summaries { get; } = new(
        "summaries",
        [
            new("seconds", Whole, row => row.Length / Micros.Second),
            new("sensor_id", Whole, row => row.Sensor),
            new("time", Time, row => row.Time),
            new("state", Whole, row => (long)row.State),
            new("count", Whole, row => row.Count),
            new("min", Real, row => row.Min),
            new("max", Real, row => row.Max),
            new("first", Real, row => row.First),
            new("last", Real, row => row.Last),
            new("mean", Real, row => row.Mean),
            new("number_micros", Whole, row => row.NumberTime),
            new("text_micros", Whole, row => row.TextTime),
            new("first_time", Time, row => row.FirstTime),
            new("last_time", Time, row => row.LastTime),
            new("text_ends", Whole, row => (row.FirstText is null ? 0 : FirstIsText) | (row.LastText is null ? 0 : LastIsText)),
            new("first_text", Text, row => row.FirstText ?? ""),
            new("last_text", Text, row => row.LastText ?? ""),
        ],
        cells => new Summary(Sensor: cells.Whole(1), cells.Time(2), Length: cells.Whole(0) * Micros.Second)
        {
            State = (SensorState)cells.Whole(3),
            Count = cells.Whole(4),
            Min = cells.Real(5),
            Max = cells.Real(6),
            First = cells.Real(7),
            Last = cells.Real(8),
            Mean = cells.Real(9),
            NumberTime = cells.Whole(10),
            TextTime = cells.Whole(11),
            FirstTime = cells.Time(12),
            LastTime = cells.Time(13),
            FirstText = (cells.Whole(14) & FirstIsText) == 0 ? null : cells.Text(15),
            LastText = (cells.Whole(14) & LastIsText) == 0 ? null : cells.Text(16),
        });

    public static OwnTable<SensorSpan> Spans { get; } = new(
        "summary_spans",
        [
            new("kind", Whole, row => (long)row.Kind),
            new("sensor_id", Whole, row => row.Sensor),
            new("time", Time, row => row.From),
            new("until", Time, row => row.Until),
        ],
        cells => new SensorSpan((SpanKind)cells.Whole(0), cells.Whole(1), cells.Time(2), cells.Time(3)));

    public static string[] Names { get; } = [Summaries.Name, Spans.Name];
}
