using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;
using SciTS.Dataflow.Results;
using SciTS.Reporting;

namespace SciTS.Dataflow.Reports;

/// <summary>The results over the first swept attribute, with a curve for each combination of the others.</summary>
internal sealed class SweepCharts
{
    private static readonly string[] CurveColours =
        [Colours.Blue, Colours.Vermilion, Colours.Green, Colours.Orange, Colours.Pink, Colours.Sky, Colours.Olive, Colours.Teal];

    private readonly SweepAxis axis;
    private readonly (double[] Numbers, string Unit)? scale;
    private readonly Curve[] curves;

    public SweepCharts(SweepOutcome result)
    {
        axis = result.Sweep.Axes[0];
        scale = Quantity.InOneUnit(axis.Values);
        var text = new SweepText(result);
        curves =
        [
            .. result.Runs.Chunk(axis.Values.Count).Zip(CurveColours, (runs, colour) => new Curve(
                result.Sweep.Axes.Count > 1 ? text.Label(runs[0].Point, skip: 1) : runs[0].Point.Design.Name,
                colour,
                [.. runs.Select(run => run.Outcome)])),
        ];
    }

    public IEnumerable<Chart> All =>
    [
        Chart("Level-1 rate (dashed: offered)", "Hz", [
            .. Lines(outcome => outcome.Design.Trigger.Rate, dashed: true),
            .. Lines(outcome => outcome.Level1Hz)]),
        Chart("Event-building rate", "Hz", Lines(outcome => outcome.Steady.EventBuildingHz)),
        Chart("Event-building throughput", "MB/s", Lines(
            outcome => outcome.Steady.EventBuildingHz * outcome.Design.Readout.EventBytes / 1e6)),
        LatencyChart("Level-2 latency", outcome => outcome.Level2Latency),
        LatencyChart("Build latency", outcome => outcome.BuildLatency),
        curves is [Curve only]
            ? Chart("Load", "% busy", Loads(only))
            : Chart("Load of the busiest component", "% busy", Lines(
                outcome => 100 * outcome.Steady.Loads.Max(load => load.Busy))),
    ];

    private Chart LatencyChart(string title, Func<Outcome, Latency?> latency) =>
        Chart($"{title}, mean (dashed: p99)", "Milliseconds", [
            .. Lines(outcome => 1_000 * latency(outcome)?.Mean),
            .. Lines(outcome => 1_000 * latency(outcome)?.P99, dashed: true)]);

    private Chart Chart(string title, string unit, ChartLine[] lines) =>
        new(title, scale is { Unit.Length: > 0 } known ? $"{axis.Name} ({known.Unit})" : axis.Name, unit)
        {
            Categories = scale is null ? axis.Values : null,
            Lines = lines,
        };

    private ChartLine[] Lines(Func<Outcome, double?> value, bool dashed = false) =>
        [.. curves.Select(curve => new ChartLine(curve.Name, curve.Colour, Points(curve, value), dashed))];

    /// <summary>There are more parts than colours, so the idlest are left out.</summary>
    private ChartLine[] Loads(Curve curve) =>
    [
        .. curve.Outcomes.SelectMany(outcome => outcome.Steady.Loads)
            .OrderByDescending(load => load.Busy)
            .Select(load => load.Part)
            .Distinct()
            .Zip(CurveColours, (part, colour) => new ChartLine(
                OutcomeText.Capitalised(part.Title(curve.Outcomes[^1].Design)),
                colour,
                Points(curve, outcome => 100 * outcome.Steady.LoadOf(part)?.Busy))),
    ];

    private ChartPoint[] Points(Curve curve, Func<Outcome, double?> value) => scale is { Numbers: double[] numbers }
        ? [.. numbers.Zip(curve.Outcomes, (x, outcome) => new ChartPoint(x, value(outcome))).OrderBy(point => point.X)]
        : [.. axis.Values.Zip(curve.Outcomes, (x, outcome) => new ChartPoint(x, value(outcome)))];

    private sealed record Curve(string Name, string Colour, Outcome[] Outcomes);
}
