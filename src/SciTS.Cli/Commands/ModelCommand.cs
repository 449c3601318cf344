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
        new("--set") { HelpName = "NAME=VALUE", Description = "Replaces an attribute of the design." };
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
        Design design = DesignReader.Read(ShippedFiles.Resolve(parsed.GetRequiredValue(file)), parsed.GetValue(overrides) ?? []);
        var report = new ModelReport(parsed.GetValue(folder) ?? ResultsFolder.New(design.Name));

        Outcome outcome;
        using (var progress = new ProgressDisplay())
        {
            var activity = new Activity($"Simulating {design.Name}", design.Samples, "samples");
            progress.Begin(activity);
            outcome = Simulation.Run(design, () => activity.Advance(1), cancel);
        }

        ModelSummary.Print(outcome, parsed.GetValue(json));
        report.Save(outcome);
        Messages.Note($"The plots are in {report.Path}");
        return ExitCode.Done;
    }
}
