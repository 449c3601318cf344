using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;
using SciTS.Reporting;

namespace SciTS.Dataflow.Reports;

/// <summary>The run over time. A stage has one colour, and its links are dotted.</summary>
internal sealed class TimeCharts(Outcome outcome)
{
    private readonly Design design = outcome.Design;

    public IEnumerable<Chart> All =>
    [
        Chart("Level-1 rate", "Hz", [
            Curve("Offered", Colours.Grey, _ => design.Trigger.Rate, dotted: true),
            Curve("Taken in", Colours.Blue, sample => sample.Level1Hz)]),
        Chart("Event-building rate", "Hz", [
            Curve(
                "Accepted at the offered rate", Colours.Grey, _ => design.Trigger.Rate * design.Level2.Acceptance, dotted: true),
            Curve("Built", Colours.Green, sample => sample.EventBuildingHz)]),
        Chart("Triggers lost to back-pressure", "% of those offered", [
            Loss(BackPressure.Level2Full, Colours.Blue),
            Loss(BackPressure.XOff, Colours.Green),
            Loss(BackPressure.BuffersFull, Colours.Vermilion)]),
        Chart("Events under way", "Events", [
            Curve("In the fullest buffer", Colours.Vermilion, sample => sample.EventsBuffered),
            Curve("In level 2", Colours.Blue, sample => sample.EventsInLevel2),
            Curve("In event building", Colours.Green, sample => sample.EventsInBuilding)]),
        Chart("Load", "% busy", ByPart(load => 100 * load.Busy)),
        Chart("Mean wait in the queue", "Milliseconds", ByPart(load => 1_000 * load.Wait)),
    ];

    private static string ColourOf(Part part) => part switch
    {
        Part.Readout or Part.ReadoutLink => Colours.Vermilion,
        Part.Supervisor or Part.Concentrator => Colours.Sky,
        Part.Processor or Part.ProcessorLink => Colours.Blue,
        Part.Manager => Colours.Pink,
        _ => Colours.Green,
    };

    private Chart Chart(string title, string unit, TimelineCurve[] curves) => new(title, "Simulated seconds", unit)
    {
        Timeline = new Timeline([.. outcome.Samples.Select(sample => sample.End)], outcome.Steady.Start, curves),
    };

    private TimelineCurve Curve(string name, string colour, Func<PeriodMeans, double> value, bool dotted = false) =>
        new(name, colour, dotted, [.. outcome.Samples.Select(sample => (float)value(sample))]);

    private TimelineCurve Loss(BackPressure cause, string colour) =>
        Curve(OutcomeText.NameOf(cause), colour, sample => 100 * sample.Lost[cause]);

    private TimelineCurve[] ByPart(Func<Load, double> value) =>
    [
        .. outcome.Steady.Loads.Select(load => load.Part).Select(part => Curve(
            OutcomeText.Capitalised(part.Title(design)),
            ColourOf(part),
            sample => value(sample.LoadOf(part)!),
            dotted: part is Part.ReadoutLink or Part.Concentrator or Part.ProcessorLink or Part.BuilderLink)),
    ];
}
