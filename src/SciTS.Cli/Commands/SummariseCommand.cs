using System.CommandLine;
using SciTS.Archive.Summarising;
using SciTS.Benchmark.Running;
using SciTS.Cli.Output;
using SciTS.Cli.Registry;
using Forms = SciTS.Configuration.Text.Parse;

namespace SciTS.Cli.Commands;

internal sealed class SummariseCommand : Command
{
    private readonly Option<string> database =
        new("--db") { HelpName = "DB", Description = "The database's URL.", Required = true };

    private readonly Flag<long> from =
        new("--from", "T", "The first time that was changed, in UTC. By default, all time.", Forms.Time);

    private readonly Flag<long> to = new("--to", "T", "The end, which is left out.", Forms.Time);

    public SummariseCommand()
        : base("summarise", "Build a database's summaries, or rebuild them after you changed rows with your own SQL.")
    {
        Aliases.Add("summarize");
        Array.ForEach<Option>([database, from, to], Add);
        SetAction(RunAsync);
    }

    private async Task RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        var range = new TimeRange(from.GivenIn(parsed) ?? 0, to.GivenIn(parsed) ?? (Micros.MaxTime + 1));
        if (range.From >= range.To)
        {
            throw new BadInputException("--from must be earlier than --to.");
        }

        IMonitoringDatabase tables = KnownDatabases.All.ResolveMonitoring(parsed.GetRequiredValue(database));
        SummaryProgress progress;
        using (var display = new ProgressDisplay())
        {
            string shown = "";
            Show("Summarising");
            progress = await Summaries.RebuildAsync(tables, range, reached => Show(TitleOf(reached)), cancel);

            void Show(string title)
            {
                if (title != shown)
                {
                    display.Begin(new Activity(title));
                    shown = title;
                }
            }
        }

        Console.WriteLine($"The summaries are up to date until {Micros.ToIso(progress.Until)}.");
        if (range.From < progress.RawFrom)
        {
            Messages.Note($"Those before {Micros.ToIso(progress.RawFrom)} were kept, because retention has removed their rows.");
        }
    }

    private static string TitleOf(long? reached) =>
        reached is long time ? $"Summarised up to {Micros.ToIso(time)[..7]}" : "Waiting while a gateway or an import summarises";
}
