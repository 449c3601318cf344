using System.CommandLine;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Upstream;
using SciTS.Benchmark.Upstream.Verbs;
using SciTS.Cli.Output;

namespace SciTS.Cli.Commands;

internal sealed class VerbCommand : Command
{
    private readonly Argument<string[]> words = new("WORDS")
    {
        Description = "regular or irregular, and a TargetDatabase such as ClickhouseDB. They replace the file's.",
        Arity = ArgumentArity.ZeroOrMore,
    };

    private readonly Option<string> config =
        new("--config") { HelpName = "FILE", Description = "The original's settings. [default: App.config]" };
    private readonly Option<string> database =
        new("--db") { HelpName = "DB", Description = "A database's URL, in place of TargetDatabase." };
    private readonly Option<string[]> overrides =
        new("--set") { HelpName = "KEY=VALUE", Description = "Replaces a key of the file." };

    public VerbCommand(string name, string purpose, string example)
        : base(name, $"As the original SciTS: {purpose}.")
    {
        Example = example;
        Add(words);
        Array.ForEach<Option>([config, database, overrides], Add);
        SetAction(async (parsed, cancel) => (int)await RunAsync(parsed, cancel));
    }

    public string Example { get; }

    private async Task<ExitCode> RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        string? url = parsed.GetValue(database);
        string[] given = parsed.GetValue(words) ?? [];
        if (Array.Find(given, word => word.StartsWith('-')) is string option)
        {
            throw new BadInputException($"scits {Name} takes no {option.Split('=')[0]}. See scits {Name} --help.");
        }

        var plan = VerbPlan.Read(
            Name, given, parsed.GetValue(config), parsed.GetValue(overrides) ?? [], url is null ? DatabaseList.Check : null);
        using var target = new DatabaseList(url is null ? plan.Databases : [url]);
        Messages.Warning(plan.Warnings);

        VerbResult result;
        using (var progress = new ProgressDisplay())
        {
            result = await VerbRun.RunAsync(plan, target[0], progress, cancel);
        }

        RunResult run = result.Run;
        SummaryTable.Print([run]);
        Messages.Findings([run]);
        if (result.Files.Count > 0)
        {
            string soFar = cancel.IsCancellationRequested ? " so far" : "";
            Messages.Note($"The metrics{soFar} are in {string.Join(", ", result.Files)}");
        }

        return ExitCodes.Of(wrong: run.WrongAnswers().Any(), cancel.IsCancellationRequested, failed: run.Errors().Any());
    }
}
