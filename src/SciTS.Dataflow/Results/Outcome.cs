using System.Text.Json;
using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Results;

/// <summary>What a run showed.</summary>
/// <param name="Steady">All but the warm-up, in which the empty chain fills.</param>
/// <param name="Whole">The warm-up too, since a trigger lost there is lost all the same.</param>
/// <param name="Level1Hz">The rate taken in, less what only piled up in a growing queue.</param>
/// <param name="Bottleneck">What held the trigger back or, where nothing did, the busiest part.</param>
/// <param name="BottleneckNode">Where one slow node is to blame.</param>
public sealed record Outcome(
    Design Design,
    IReadOnlyList<PeriodMeans> Samples,
    PeriodMeans Steady,
    PeriodMeans Whole,
    double Level1Hz,
    bool IsSustained,
    bool QueuesGrow,
    Part Bottleneck,
    int? BottleneckNode,
    Latency? Level2Latency,
    Latency? BuildLatency)
{
    internal static readonly JsonSerializerOptions Indented = new() { WriteIndented = true };

    /// <summary>The same design with varied times, if this run lost rate because its fixed times fell into step.</summary>
    public VariedRun? OutOfStep { get; init; }

    public string ToJson() => JsonSerializer.Serialize(
        new
        {
            format = 1,
            level1Hz = Rounded(Level1Hz),
            eventBuildingHz = Rounded(Steady.EventBuildingHz),
            bottleneck = Bottleneck.Id(),
            bottleneckNode = BottleneckNode,
            sustained = IsSustained,
            queuesGrow = QueuesGrow,
            lostPercent = Rounded(100 * Whole.LostShare),
            level2LatencyMs = InMilliseconds(Level2Latency),
            buildLatencyMs = InMilliseconds(BuildLatency),
            busyPercent = Steady.Loads.ToDictionary(load => load.Part.Id(), load => Rounded(100 * load.Busy)),
            outOfStep = OutOfStep is (string set, Outcome varied)
                ? new { set, level1Hz = Rounded(varied.Level1Hz), sustained = varied.IsSustained }
                : null,
        },
        Indented);

    private static object? InMilliseconds(Latency? latency) =>
        latency is null ? null : new { mean = Rounded(1_000 * latency.Mean), p99 = Rounded(1_000 * latency.P99) };

    private static double Rounded(double value) => Math.Round(value, 4);
}

/// <param name="Setting">What --set needs to repeat it.</param>
public sealed record VariedRun(string Setting, Outcome Outcome);

/// <summary>Means over a stretch of simulated time.</summary>
/// <param name="Lost">Shares of the triggers offered.</param>
public sealed record PeriodMeans(
    double Start,
    double End,
    double Level1Hz,
    double EventBuildingHz,
    IReadOnlyDictionary<BackPressure, double> Lost,
    double EventsInLevel2,
    double EventsInBuilding,
    double EventsBuffered,
    IReadOnlyList<Load> Loads)
{
    public double LostShare => Lost.Values.Sum();

    public Load? LoadOf(Part part) => Loads.FirstOrDefault(load => load.Part == part);
}

/// <param name="Mean">The share of the time that the average node worked.</param>
/// <param name="Top">The same for the busiest node.</param>
/// <param name="Wait">The seconds that the average task stood in the queue.</param>
public sealed record Load(Part Part, double Mean, double Top, double Wait)
{
    /// <summary>How near the part is to its limit.</summary>
    public double Busy => Part.NeedsEveryNode() ? Top : Mean;
}
