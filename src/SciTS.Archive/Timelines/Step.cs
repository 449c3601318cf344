namespace SciTS.Archive.Timelines;

/// <summary>One reading: what a sensor is from its time until the next.</summary>
internal readonly record struct Step(long Time, SensorState State, double Number = 0, string? Text = null)
{
    /// <summary>The kinds of event that are readings.</summary>
    public static string[] Kinds { get; } =
        [EventKinds.Text, EventKinds.Array, EventKinds.BigInteger, EventKinds.Bad, EventKinds.Uncertain, EventKinds.NotFinite];

    public bool IsValue => State is SensorState.Number or SensorState.Text;

    public static Step OfSample(long time, double value) => new(time, SensorState.Number, value);

    /// <param name="row">Of one of the <see cref="Kinds"/>.</param>
    public static Step Of(SensorEvent row) => row.Kind switch
    {
        EventKinds.Bad => new(row.Time, SensorState.Bad),
        EventKinds.Uncertain => new(row.Time, SensorState.Uncertain),
        EventKinds.NotFinite => new(row.Time, SensorState.NotFinite),
        _ => new(row.Time, SensorState.Text, Text: row.Text),
    };

    public static Step LastOf(Summary summary) => summary.State switch
    {
        SensorState.Number => OfSample(summary.LastTime, summary.Last),
        SensorState.Text => new(summary.LastTime, SensorState.Text, Text: summary.LastText),
        _ => new(summary.LastTime, summary.State),
    };

    /// <summary>The tables keep no order among rows of one time, so this gives them one that every database agrees on.</summary>
    public static int Compare(Step a, Step b)
    {
        int order = (a.Time, (int)a.State, a.Number).CompareTo((b.Time, (int)b.State, b.Number));
        return order != 0 ? order : string.CompareOrdinal(a.Text, b.Text);
    }
}
