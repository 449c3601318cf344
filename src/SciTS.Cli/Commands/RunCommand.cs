using System.CommandLine;
using SciTS.Benchmark;
using SciTS.Benchmark.Reports;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.SystemMetrics;
using SciTS.Benchmark.Workloads;
using SciTS.Cli.Output;

namespace SciTS.Cli.Commands;

internal sealed class RunCommand : Command
{
    private readonly Argument<string> workload =
        new("WORKLOAD") { Description = "An XML file, a shipped workload's name, or a .config of the original SciTS." };
    private readonly Option<string[]> databases = DatabaseList.NewOption();
    private readonly Option<string[]> overrides =
        new("--set") { HelpName = "NAME=VALUE", Description = "Replaces an attribute wherever it applies." };
    private readonly Option<string> folder =
        new("--out") { HelpName = "DIR", Description = "Where the results go. [default: results/NAME-TIME]" };
    private readonly Option<bool> keep =
        new("--keep") { Description = "Leaves the table, so that a later run's queries can reuse it." };
    private readonly Option<string> cold = new("--cold")
    {
        HelpName = "COMMAND",
        Description = "A shell command that empties the caches before each query. $SCITS_DATABASE names the database.",
    };

    private readonly Option<string> glances = new("--glances")
    {
        HelpName = "URL",
        Description = $"The Glances on the database's machine, or {GlancesEndpoint.None}. "
            + $"[default: GlancesUrl, else ${GlancesEndpoint.Variable}]",
    };

    public RunCommand()
        : base("run", "Run a workload on one database after another, and check every answer.")
    {
        Add(workload);
        Array.ForEach<Option>([databases, overrides, folder, keep, cold, glances], Add);
        SetAction(async (parsed, cancel) => (int)await RunAsync(parsed, cancel));
    }

    private async Task<ExitCode> RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        string path = ShippedFiles.Resolve(parsed.GetRequiredValue(workload));
        string[] urls = parsed.GetValue(databases) ?? [];
        WorkloadFile file = WorkloadReader.Read(path, parsed.GetValue(overrides) ?? [], urls is [] ? DatabaseList.Check : null);
        using DatabaseList targets = urls is [] ? new(file.Databases, Path.GetDirectoryName(Path.GetFullPath(path))) : new(urls);
        string? glancesVariable = Environment.GetEnvironmentVariable(GlancesEndpoint.Variable);
        var options = new RunOptions(
            parsed.GetValue(folder) ?? ResultsFolder.New(file.Workload.Name),
            parsed.GetValue(keep),
            parsed.GetValue(cold),
            GlancesEndpoint.Choose(parsed.GetValue(glances), file.Glances, glancesVariable, targets));
        Messages.Warning(file.Warnings);

        BenchmarkResults results;
        using (var progress = new ProgressDisplay())
        {
            results = await BenchmarkRunner.RunAsync(file.Workload, targets, options, progress, cancel);
        }

        SummaryTable.Print(results.Runs);
        if (Report.OfRun(results, options.Folder).Verdict is { IsComparison: true } verdict)
        {
            ReportCommand.PrintAdvice(verdict);
        }

        Messages.Findings(results.Runs);
        string page = Path.Combine(options.Folder, Report.FileName);
        string subject = results.Interrupted ? "Interrupted. The results so far" : "The results";
        Messages.Note($"{subject} are in {options.Folder}; open {page}");
        return ExitCodes.Of(
            wrong: results.Runs.Any(run => run.WrongAnswers().Any()),
            results.Interrupted,
            failed: results.Runs.Any(run => run.Errors().Any()));
    }
}
