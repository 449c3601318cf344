using System.CommandLine;
using NodaTime;
using SciTS.Archive.Marks;
using SciTS.Archive.Querying;
using SciTS.Archive.Times;
using SciTS.Cli.Registry;
using SciTS.Recordings;

namespace SciTS.Cli.Commands;

internal sealed class MarkCommand : Command
{
    private readonly Argument<string?> name = new("NAME")
    {
        Description = "Such as run-42. Without a name, the marks are listed.",
        Arity = ArgumentArity.ZeroOrOne,
    };

    private readonly Option<string> database =
        new("--db") { HelpName = "DB", Description = "The database's URL.", Required = true };
    private readonly Option<string> from =
        new("--from") { HelpName = "T", Description = $"The moment, or the span's start, such as {TypedTime.Examples}." };
    private readonly Option<string> to =
        new("--to") { HelpName = "T", Description = "The span's end. Give it alone to end a mark that exists." };
    private readonly Option<string> text = new("--text") { HelpName = "TEXT", Description = "What happened." };
    private readonly Option<bool> remove = new("--remove") { Description = "Removes the mark. The data stays." };
    private readonly Flag<DateTimeZone> zone =
        new("--timezone", "ZONE", "The zone of times that name none, such as Europe/Berlin.", Zones.Find, "UTC");
    private readonly Flag<long> timeout = DatabaseTimeout.Flag("How long the database may take.");

    public MarkCommand()
        : base("mark", "Name a moment or a span, such as a run, so that a query can select it with --mark.")
    {
        Add(name);
        Array.ForEach<Option>([database, from, to, text, remove, zone, timeout], Add);
        SetAction(RunAsync);
    }

    private static string Describe(Mark mark, TimeWriter times) => mark.To is long end
        ? $"from {times.WriteTrimmed(mark.From)} to {times.WriteTrimmed(end)}"
        : $"at {times.WriteTrimmed(mark.From)}";

    private static async Task RemoveAsync(IMonitoringDatabase tables, string named, CancellationToken cancel)
    {
        await using MarkStore marks = await MarkStore.OpenAsync(tables, cancel);
        await marks.RemoveAsync(named, cancel);
        Console.WriteLine($"Removed the mark {named}.");
    }

    private Task RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        string url = parsed.GetRequiredValue(database);
        bool sets = (parsed.GetValue(from) ?? parsed.GetValue(to) ?? parsed.GetValue(text)) is not null;
        bool removes = parsed.GetValue(remove);
        string? named = parsed.GetValue(name)?.Trim();
        if (named is null && !sets && !removes)
        {
            Dictionary<string, string[]> options = new() { ["timezone"] = [zone.ValueIn(parsed).Id] };
            return QueryCommand.AskAsync(QueryKind.Marks, options, url, path: null, timeout.ValueIn(parsed), cancel);
        }

        if (named is not { Length: > 0 and <= Mark.LongestName } || named.Any(char.IsControl))
        {
            throw new BadInputException($"Give the mark a name of up to {Mark.LongestName} characters, on one line.");
        }

        if (sets == removes)
        {
            throw new BadInputException("Give either the mark's times, such as --from now, or --remove.");
        }

        if (GatewayClient.IsAddress(url))
        {
            throw new BadInputException("A gateway's address only reads. To change a mark, give the database's own URL.");
        }

        IMonitoringDatabase tables = KnownDatabases.All.ResolveMonitoring(url);
        var deadline = new Deadline(tables, Micros.ToTimeSpan(timeout.ValueIn(parsed)));
        return deadline.RunAsync(
            stop => removes ? RemoveAsync(tables, named, stop) : SetAsync(tables, named, parsed, stop), cancel);
    }

    /// <summary>What is not given stays as it was, so that a run can be marked when it starts and again when it ends.</summary>
    private async Task SetAsync(IMonitoringDatabase tables, string named, ParseResult parsed, CancellationToken cancel)
    {
        var times = new TimeWriter(zone.ValueIn(parsed), TimeFormat.Trimmed);
        var typed = new TypedTime(Micros.Now, times.Zone);
        long? start = parsed.GetValue(from) is string first ? Flags.Read(from.Name, first, typed.Read) : null;
        long? end = parsed.GetValue(to) is string last ? Flags.Read(to.Name, last, typed.Read) : null;
        if (parsed.GetValue(text) is { Length: > Mark.LongestText })
        {
            throw new BadInputException($"--text takes up to {Mark.LongestText} characters.");
        }

        await using MarkStore marks = await MarkStore.OpenAsync(tables, cancel);
        Mark? old = await marks.FindAsync(named, cancel);
        start ??= old?.From ?? throw new BadInputException("A new mark needs its time, such as --from now.");
        var mark = new Mark(named, start.Value, end ?? old?.To, parsed.GetValue(text) ?? old?.Text ?? "");
        if (mark.To <= mark.From)
        {
            throw new BadInputException($"The mark would run {Describe(mark, times)}. Give a --to that is after --from.");
        }

        await marks.PutAsync(mark, cancel);
        string before = old is null ? "" : $" It was {Describe(old, times)}.";
        Console.WriteLine($"Marked {named} {Describe(mark, times)}.{before}");
    }
}
