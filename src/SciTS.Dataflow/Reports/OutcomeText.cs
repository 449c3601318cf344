using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;
using SciTS.Dataflow.Results;
using static SciTS.Configuration.Text.Figures;

namespace SciTS.Dataflow.Reports;

/// <summary>An outcome in words, the same on the terminal and in the report.</summary>
public sealed class OutcomeText(Outcome outcome)
{
    private const int FewEvents = 400;

    private readonly Design design = outcome.Design;

    public string Headline => outcome switch
    {
        { IsSustained: true } => $"{design.Name} holds {Offered} and builds {Built}.",
        { OutOfStep.Outcome.IsSustained: true } =>
            $"{design.Name} misses {Offered} only because its fixed times fall into step. "
                + $"It sustains {Level1} and builds {Built}.",
        { QueuesGrow: true } => $"{design.Name} has not settled at {Offered}. So far it passes {Level1} and builds {Built}.",
        _ => $"{design.Name} does not hold {Offered}. It sustains {Level1} and builds {Built}.",
    };

    public string Limit => outcome switch
    {
        { IsSustained: true } => $"Nearest to the limit: {Culprit}. To find the highest rate, offer more with --set Level1Rate.",
        { OutOfStep: not null } => $"{InStep} {Losses}".TrimEnd(),
        _ => $"The bottleneck{(outcome.QueuesGrow ? " so far" : "")}: {Culprit}. {Losses}".TrimEnd(),
    };

    public IEnumerable<string> Warnings
    {
        get
        {
            if (outcome.QueuesGrow)
            {
                yield return "Queues were still growing when the run ended, so the rates are estimates. Raise Duration.";
            }

            double built = outcome.Steady.EventBuildingHz * (outcome.Steady.End - outcome.Steady.Start);
            if (built < FewEvents && design.Level2.Acceptance > 0)
            {
                yield return $"Too few events were built after the warm-up ({built:N0}) to know that rate within 5%. "
                    + "Raise Duration.";
            }
        }
    }

    public IEnumerable<LoadRow> Loads => outcome.Steady.Loads.Select(load => new LoadRow(
        Capitalised(load.Part.Title(design)),
        $"{design.CountOf(load.Part):N0}",
        Percent(load.Mean),
        Percent(load.Top),
        Span(load.Wait),
        load.Part == outcome.Bottleneck && outcome.OutOfStep is null));

    public IEnumerable<KeyFigure> Figures =>
    [
        new("Level-1 rate", Level1, $"of {Offered} offered"),
        new("Events built", Built, $"{Bytes(outcome.Steady.EventBuildingHz * design.Readout.EventBytes)}/s"),
        new("Triggers lost", Percent(outcome.Whole.LostShare), "to back-pressure"),
        Of("Level-2 latency", outcome.Level2Latency),
        Of("Build latency", outcome.BuildLatency),
        new("Buffer occupancy", Percent(Buffered / design.Readout.BufferedEvents), $"{Buffered:N0} events"),
    ];

    internal string InStep
    {
        get
        {
            (string setting, Outcome varied) = outcome.OutOfStep!;
            var text = new OutcomeText(varied);
            string result = varied.IsSustained ? $"holds {Offered}" : $"sustains {text.Level1}, limited by {text.Culprit}";
            return "Fixed times fall into step, so work moves in waves and no component is fully busy. "
                + $"With times that vary around the same means (--set {setting}), it {result}.";
        }
    }

    private string Offered => Hertz(design.Trigger.Rate);

    private string Level1 => Hertz(outcome.Level1Hz);

    private string Built => Hertz(outcome.Steady.EventBuildingHz);

    private double Buffered => outcome.Steady.EventsBuffered;

    private string Culprit => outcome switch
    {
        { BottleneckNode: int node } => $"{outcome.Bottleneck.Noun(design)} {node}, which is slow",
        { Bottleneck: Part.ReadoutBuffer } => "the readout buffers, which are too small",
        { Bottleneck: Part.Processor or Part.Builder, IsSustained: false, Whole.LostShare: > 0 } when Busy < 0.8 =>
            $"the {outcome.Bottleneck.Title(design)}, which ran out of places for events while {Percent(Busy)} busy on average",
        _ => $"the {outcome.Bottleneck.Title(design)}, {Percent(Busy)} busy",
    };

    private double Busy => outcome.Steady.LoadOf(outcome.Bottleneck)!.Busy;

    private string Losses => string.Join(' ', outcome.Whole.Lost
        .Where(lost => lost.Value > 0)
        .OrderByDescending(lost => lost.Value)
        .Select(lost => $"{NameOf(lost.Key)} cost {Percent(lost.Value)} of the triggers."));

    internal static string NameOf(BackPressure cause) => cause switch
    {
        BackPressure.XOff => "X-OFF from the manager",
        BackPressure.Level2Full => "Shut level-2 inputs",
        _ => "Full readout buffers",
    };

    internal static string Capitalised(string text) => char.ToUpperInvariant(text[0]) + text[1..];

    internal static string Span(double seconds) => seconds switch
    {
        < 0.5e-9 => "0",
        < 1e-6 => $"{seconds * 1e9:0} ns",
        < 1e-3 => $"{Number(seconds * 1e6)} µs",
        < 1 => $"{Number(seconds * 1e3)} ms",
        _ => $"{Number(seconds)} s",
    };

    private static KeyFigure Of(string name, Latency? latency) =>
        latency is null ? new(name, "-", "no events") : new(name, Span(latency.Mean), $"p99 {Span(latency.P99)}");

    internal static string Hertz(double rate) => rate switch
    {
        < 1e3 => $"{Number(rate)} Hz",
        < 1e6 => $"{Number(rate / 1e3)} kHz",
        _ => $"{Number(rate / 1e6)} MHz",
    };

    internal static string Percent(double share) => share is > 0 and < 0.001 ? $"{Number(100 * share)}%" : $"{100 * share:0.#}%";
}

public sealed record KeyFigure(string Name, string Value, string Remark);

public sealed record LoadRow(string Title, string Nodes, string Mean, string Top, string Wait, bool IsBottleneck);
