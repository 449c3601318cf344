using System.CommandLine;
using SciTS.Archive.Querying;
using SciTS.Cli.Registry;
using Forms = SciTS.Configuration.Text.Parse;

namespace SciTS.Cli.Commands;

internal sealed class QueryCommand : Command
{
    private const string TimeForms = "2022-01-31T12:00:00Z, now, or a span before now such as -1h";

    private static readonly long Now = Micros.Now;

    private readonly Argument<string> question = new("QUESTION")
    {
        Description = "Q1 raw samples, Q2 buckets out of range, Q3 one aggregate, Q4 an aggregate per bucket and sensor, "
            + "Q5 the second sensor minus the first; or events, or sensors.",
    };

    private readonly Option<string> database =
        new("--db") { HelpName = "DB", Description = "The database's URL.", Required = true };
    private readonly Option<string[]> sensors = new("--sensors")
    {
        HelpName = "A,B",
        Description = "Names, or patterns with * and ?. Repeat it for names that hold a comma.",
    };

    private readonly Flag<long> from = new("--from", "T", $"The first time: {TimeForms}.", QueryRequest.Time(Now));
    private readonly Flag<long> to = new("--to", "T", "The end, which is left out.", QueryRequest.Time(Now));
    private readonly Flag<long> interval = new(
        "--interval", "SPAN", "The length of a bucket in Q2, Q4 and Q5; by default 1h.", Forms.Span(1, 36_500 * Micros.Day));

    private readonly Flag<Aggregate> function = new(
        "--function",
        "NAME",
        "avg, min, max, sum, count or stddev; by default stddev in Q3, avg in Q4 and Q5.",
        Forms.Choice<Aggregate>);

    private readonly Flag<double> min = new("--min", "X", "Q2 finds buckets with a value below this.", Forms.Number);
    private readonly Flag<double> max = new("--max", "X", "Q2 finds buckets with a value above this.", Forms.Number);
    private readonly Flag<long> timeout = DatabaseTimeout.Flag("How long the database may stay silent.");

    public QueryCommand()
        : base("query", "Print stored samples, aggregates, events or sensors as CSV.")
    {
        Add(question);
        Array.ForEach<Option>([database, sensors, from, to, interval, function, min, max, timeout], Add);
        SetAction(RunAsync);
    }

    private Task RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        var request = new QueryRequest(
            KindIn(parsed),
            parsed.GetValue(sensors) ?? [],
            from.GivenIn(parsed),
            to.GivenIn(parsed),
            interval.GivenIn(parsed),
            function.GivenIn(parsed),
            min.GivenIn(parsed),
            max.GivenIn(parsed));
        IMonitoringDatabase tables = KnownDatabases.All.ResolveMonitoring(parsed.GetRequiredValue(database));
        return new QueryRunner(tables, request, timeout.ValueIn(parsed)).RunAsync(cancel);
    }

    private QueryKind KindIn(ParseResult parsed)
    {
        try
        {
            return Forms.Choice<QueryKind>(parsed.GetRequiredValue(question));
        }
        catch (FormatException)
        {
            // The word is not repeated, since a misplaced URL may hold a password.
            throw new BadInputException("The question must be Q1, Q2, Q3, Q4, Q5, events or sensors. See scits query --help.");
        }
    }
}
