using System.Text.Json;
using System.Text.Json.Nodes;
using SciTS.Dataflow.Designs;

namespace SciTS.Dataflow.Results;

/// <param name="Outcomes">One for each of the sweep's points.</param>
public sealed record SweepOutcome(Sweep Sweep, IReadOnlyList<Outcome> Outcomes)
{
    public IEnumerable<(SweepPoint Point, Outcome Outcome)> Runs => Sweep.Points.Zip(Outcomes);

    public string ToJson() => JsonSerializer.Serialize(
        new
        {
            format = 1,
            swept = Sweep.Axes.Select(axis => axis.Name),
            runs = Runs.Select(run => ToNode(run.Point, run.Outcome)),
        },
        Outcome.Indented);

    private JsonNode ToNode(SweepPoint point, Outcome outcome)
    {
        JsonNode run = JsonNode.Parse(outcome.ToJson())!;
        run["set"] = JsonSerializer.SerializeToNode(Sweep.Axes.Select(axis => axis.Name).Zip(point.Values).ToDictionary());
        return run;
    }
}
