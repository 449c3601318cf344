using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;
using static SciTS.Dataflow.Reports.OutcomeText;

namespace SciTS.Dataflow.Reports;

/// <summary>A sweep in words, the same on the terminal and in the report.</summary>
public sealed class SweepText(SweepOutcome result)
{
    private const int MostListed = 6;

    private readonly IReadOnlyList<SweepAxis> axes = result.Sweep.Axes;
    private readonly Design first = result.Outcomes[0].Design;

    public string Headline
    {
        get
        {
            bool hasOneRate = result.Outcomes.All(outcome => outcome.Design.Trigger.Rate == first.Trigger.Rate);
            string holds = $"{first.Name} holds {(hasOneRate ? Hertz(first.Trigger.Rate) : "its rate")}";
            ILookup<bool, string> values = result.Runs.ToLookup(run => run.Outcome.IsSustained, run => run.Point.Values[0]);
            int held = values[true].Count();
            int runs = result.Outcomes.Count;
            return held switch
            {
                0 => $"{holds} in none of the {runs} runs.",
                _ when held == runs => $"{holds} in all {runs} runs.",
                _ when axes.Count > 1 || runs > MostListed => $"{holds} in {held} of the {runs} runs.",
                _ => $"{holds} with {axes[0].Name}={string.Join(" or ", values[true])}, "
                    + $"but not with {string.Join(" or ", values[false])}.",
            };
        }
    }

    public IEnumerable<string> Warnings => result.Runs
        .SelectMany(run => WarningsOf(run.Outcome).Select(warning => (run.Point, Warning: warning)))
        .GroupBy(each => each.Warning, each => Label(each.Point))
        .Select(same => same.Count() == result.Outcomes.Count ? same.Key : $"{string.Join("; ", same)}: {same.Key}");

    public string[] Columns =>
        [.. axes.Select(axis => axis.Name), "Holds", "Level-1 rate", "Events built", "Lost", "Nearest limit", "Busy"];

    public IEnumerable<string[]> Rows => result.Runs.Select(run => (string[])[.. run.Point.Values, .. CellsOf(run.Outcome)]);

    /// <param name="skip">How many of the axes to leave out.</param>
    internal string Label(SweepPoint point, int skip = 0) =>
        string.Join(", ", axes.Zip(point.Values, (axis, value) => $"{axis.Name}={value}").Skip(skip));

    private static IEnumerable<string> WarningsOf(Outcome outcome)
    {
        var text = new OutcomeText(outcome);
        return outcome.OutOfStep is null ? text.Warnings : text.Warnings.Prepend(text.InStep);
    }

    private static string[] CellsOf(Outcome outcome) =>
    [
        outcome switch
        {
            { IsSustained: true } => "yes",
            { OutOfStep: not null } => "no, in step",
            { QueuesGrow: true } => "not settled",
            _ => "no",
        },
        Hertz(outcome.Level1Hz),
        Hertz(outcome.Steady.EventBuildingHz),
        Percent(outcome.Whole.LostShare),
        outcome.BottleneckNode is int node
            ? $"{outcome.Bottleneck.Noun(outcome.Design)} {node}"
            : outcome.Bottleneck.Title(outcome.Design),
        outcome.Steady.LoadOf(outcome.Bottleneck) is Load load ? Percent(load.Busy) : "-",
    ];
}
