using System.Text.Json;
using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Reports;

/// <summary>The run over time, as model.js draws it.</summary>
internal sealed class TimeCharts(Outcome outcome)
{
    // Okabe and Ito's colours, which colour-blind readers can tell apart. A stage has one colour, and its links are dotted.
    private const string Orange = "#d55e00", Blue = "#0072b2", Sky = "#56b4e9", Green = "#009e73", Pink = "#cc79a7", Grey = "#8a939e";

    private readonly Design design = outcome.Design;

    public IEnumerable<Chart> All =>
    [
        Chart("Level-1 rate", "Hz", [
            Line("Offered", Grey, _ => design.Trigger.Rate, dotted: true),
            Line("Taken in", Blue, sample => sample.Level1Hz)]),
        Chart("Event-building rate", "Hz", [
            Line("Accepted at the offered rate", Grey, _ => design.Trigger.Rate * design.Level2.Acceptance, dotted: true),
            Line("Built", Green, sample => sample.EventBuildingHz)]),
        Chart("Triggers lost to back-pressure", "% of those offered", [
            Loss(BackPressure.Level2Full, Blue), Loss(BackPressure.XOff, Green), Loss(BackPressure.BuffersFull, Orange)]),
        Chart("Events under way", "Events", [
            Line("In the fullest buffer", Orange, sample => sample.EventsBuffered),
            Line("In level 2", Blue, sample => sample.EventsInLevel2),
            Line("In event building", Green, sample => sample.EventsInBuilding)]),
        Chart("Load", "% busy", ByPart(load => 100 * load.Busy)),
        Chart("Mean wait in the queue", "Milliseconds", ByPart(load => 1_000 * load.Wait)),
    ];

    private Chart Chart(string title, string unit, Line[] lines) =>
        new(title, unit, [.. outcome.Samples.Select(sample => sample.End)], outcome.Steady.Start, lines);

    private Line Line(string name, string colour, Func<PeriodMeans, double> value, bool dotted = false) =>
        new(name, colour, dotted, [.. outcome.Samples.Select(sample => (float)value(sample))]);

    private Line Loss(BackPressure cause, string colour) => Line(OutcomeText.NameOf(cause), colour, sample => 100 * sample.Lost[cause]);

    private Line[] ByPart(Func<Load, double> value) =>
    [
        .. outcome.Steady.Loads.Select(load => load.Part).Select(part => Line(
            OutcomeText.Capitalised(part.Title(design)),
            part switch
            {
                Part.Readout or Part.ReadoutLink => Orange,
                Part.Supervisor or Part.Concentrator => Sky,
                Part.Processor or Part.ProcessorLink => Blue,
                Part.Manager => Pink,
                _ => Green,
            },
            sample => value(sample.LoadOf(part)!),
            dotted: part is Part.ReadoutLink or Part.Concentrator or Part.ProcessorLink or Part.BuilderLink)),
    ];
}

internal sealed record Chart(string Title, string Unit, double[] Times, double WarmUp, Line[] Lines)
{
    private static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web);

    public string ToJson() => JsonSerializer.Serialize(this, Options);
}

internal sealed record Line(string Name, string Colour, bool Dotted, float[] Values);
