using System.CommandLine;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Running;
using SciTS.Cli.Output;
using SciTS.Dataflow;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Reports;
using SciTS.Dataflow.Results;

namespace SciTS.Cli.Commands;

internal sealed class ModelCommand : Command
{
    private readonly Argument<string> file =
        new("FILE") { Description = "A design's XML file, or a shipped one's name, such as dataflow/atlas-final." };
    private readonly Option<string[]> overrides =
        new("--set")
        {
            HelpName = "NAME=VALUE",
            Description = "Replaces an attribute of the design. A list, as in 40,60,80, sweeps it.",
        };
    private readonly Option<bool> json = new("--json") { Description = "Prints the rates and the bottleneck as JSON." };
    private readonly Option<string> folder =
        new("--out") { HelpName = "DIR", Description = "Where the report goes. [default: results/NAME-TIME]" };

    public ModelCommand()
        : base("model", "Simulate a DAQ chain, to see what rate it sustains and which component limits it.")
    {
        Add(file);
        Array.ForEach<Option>([overrides, json, folder], Add);
        SetAction((parsed, cancel) => Task.FromResult((int)Run(parsed, cancel)));
    }

    private ExitCode Run(ParseResult parsed, CancellationToken cancel)
    {
        var sweep = Sweep.Read(ShippedFiles.Resolve(parsed.GetRequiredValue(file)), parsed.GetValue(overrides) ?? []);
        Design[] designs = [.. sweep.Points.Select(point => point.Design)];
        var report = new ModelReport(parsed.GetValue(folder) ?? ResultsFolder.New(designs[0].Name));

        Outcome[] outcomes = Simulate(designs, cancel);

        if (outcomes is [Outcome only])
        {
            ModelSummary.Print(only, parsed.GetValue(json));
            report.Save(only);
        }
        else
        {
            var result = new SweepOutcome(sweep, outcomes);
            ModelSummary.Print(result, parsed.GetValue(json));
            report.Save(result);
        }

        Messages.Note($"The plots are in {report.Path}");
        return ExitCode.Done;
    }

    private static Outcome[] Simulate(Design[] designs, CancellationToken cancel)
    {
        using var progress = new ProgressDisplay();
        var onEachCore = new ParallelOptions { CancellationToken = cancel, MaxDegreeOfParallelism = Environment.ProcessorCount };
        var outcomes = new Outcome[designs.Length];
        RunEach($"Simulating {designs[0].Name}", _ => 1, (i, sampled) => Simulation.Run(designs[i], sampled, cancel));
        RunEach(
            "Checking whether fixed times fall into step",
            i => Lockstep.RunsToCheck(outcomes[i]),
            (i, sampled) => Lockstep.Check(outcomes[i], sampled, cancel));
        return outcomes;

        void RunEach(string title, Func<int, int> runsOf, Func<int, Action, Outcome> simulate)
        {
            var activity = new Activity(title, designs.Select((design, i) => runsOf(i) * design.Samples).Sum(), "samples");
            if (activity.Total > 0)
            {
                progress.Begin(activity);
                Parallel.For(0, designs.Length, onEachCore, i => outcomes[i] = simulate(i, () => activity.Advance(1)));
            }
        }
    }
}
