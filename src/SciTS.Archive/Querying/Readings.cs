using System.Text.Json;
using SciTS.Archive.History;
using SciTS.Archive.Output;

namespace SciTS.Archive.Querying;

/// <summary>How the questions show what sensors are at one moment.</summary>
internal static class Readings
{
    public static Column Unknown { get; } = new("unknown", ColumnType.Text, IsDetail: true);

    public static Cell Value(this Reading reading) => Cell.Value(reading.Number, reading.Text);

    public static string? Reason(this Reading reading) =>
        reading.Unknown is UnknownReason reason ? JsonNamingPolicy.SnakeCaseLower.ConvertName(reason.ToString()) : null;

    /// <summary>A sentence for each reason why sensors are unknown.</summary>
    public static IEnumerable<string> DescribeUnknown(SensorInfo[] sensors, List<Reading> readings) => sensors.Zip(readings)
        .Where(pair => pair.Second.Unknown is not null)
        .GroupBy(pair => pair.Second.Unknown!.Value, pair => pair.First)
        .Select(unknown => $"Unknown, because {Explain(unknown.Key)}: {unknown.ToArray().Mention()}.");

    private static string Explain(UnknownReason reason) => reason switch
    {
        UnknownReason.NoValueYet => "no value had come yet",
        UnknownReason.Bad => "the status was bad",
        UnknownReason.Uncertain => "the status was uncertain",
        UnknownReason.NotFinite => "the value was not a finite number",
        UnknownReason.Gap => "the recording has a gap",
        UnknownReason.NotHeard => "the source was last heard before then",
        _ => "retention has removed the rows",
    };
}
