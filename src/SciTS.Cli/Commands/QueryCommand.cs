using System.CommandLine;
using SciTS.Archive.Output;
using SciTS.Archive.Querying;
using SciTS.Cli.Output;
using SciTS.Cli.Registry;
using Forms = SciTS.Configuration.Text.Parse;

namespace SciTS.Cli.Commands;

internal sealed class QueryCommand : Command
{
    private const string Incomplete = "The output is incomplete.";

    private readonly Argument<string> question = new("QUESTION")
    {
        Description = "raw: the stored values. trend: a value for every bucket. at: the values at one moment. "
            + "Or events, alarms, marks, sensors, tree or extent. Q1 to Q5 are the benchmark's questions about samples.",
    };

    private readonly Option<string> database = new("--db")
    {
        HelpName = "DB",
        Description = $"The database's URL, or a gateway's address with its token in {GatewayClient.TokenVariable}.",
        Required = true,
    };

    private readonly Dictionary<string, Option> options = QueryOption.All.ToDictionary(option => option.Name, Declare);
    private readonly Flag<string> file = new("--out", "FILE", "Writes to this file, once the answer is whole.", Forms.Text);
    private readonly Flag<long> timeout = DatabaseTimeout.Flag("How long the database may stay silent.");

    public QueryCommand()
        : base("query", "Get stored values, trends, events or sensors as CSV, JSON or Parquet.")
    {
        Add(question);
        Array.ForEach<Option>([database, .. options.Values, file, timeout], Add);
        SetAction(RunAsync);
    }

    /// <summary>Asks one question, of a database or of a gateway.</summary>
    /// <param name="path">Null for standard output.</param>
    public static async Task AskAsync(
        QueryKind kind, Dictionary<string, string[]> given, string url, string? path, long timeout, CancellationToken cancel)
    {
        // Scripts rely on the exact CSV of these questions.
        bool isPlainCsv = kind is <= QueryKind.Q5 or QueryKind.Events or QueryKind.Sensors
            && path is null && !given.ContainsKey("format");
        given.TryAdd("format", [FormatOf(path)]);
        given.TryAdd("time-format", [isPlainCsv ? "trimmed" : "fixed"]);
        QueryRequest request = new QueryReader(kind, given, "--").Read(Micros.Now);
        if (path is not null)
        {
            using var target = new AnswerFile(path);
            await AnswerAsync(target);
            target.Commit();
        }
        else if (request.Format == OutputFormat.Parquet && !Console.IsOutputRedirected)
        {
            throw new BadInputException("Parquet is not for a terminal; add --out FILE.");
        }
        else
        {
            await PrintAsync(AnswerAsync, spoilsOnFailure: request.Format == OutputFormat.Csv && !isPlainCsv);
        }

        async Task AnswerAsync(IAnswerTarget target)
        {
            if (GatewayClient.IsAddress(url))
            {
                await new GatewayClient(url, timeout).AskAsync(request, given, target, cancel);
                return;
            }

            await using var archives = new ArchivePool(KnownDatabases.All.ResolveMonitoring(url));
            await new QueryRunner(archives, timeout).RunAsync(request, target, cancel);
        }
    }

    private static async Task PrintAsync(Func<IAnswerTarget, Task> answer, bool spoilsOnFailure)
    {
        using var target = new StandardOutput();
        try
        {
            await answer(target);
        }
        catch (Exception error) when (target.HasBegun)
        {
            if (spoilsOnFailure)
            {
                target.SpoilCsv();
            }

            if (error is DatabaseException failure)
            {
                throw new DatabaseException(failure.Fault, $"{failure.Message} {Incomplete}", failure);
            }

            Messages.Warning([Incomplete]);
            throw;
        }
    }

    private static string FormatOf(string? path) => Path.GetExtension(path)?.ToUpperInvariant() switch
    {
        ".JSON" => "json",
        ".PARQUET" => "parquet",
        _ => "csv",
    };

    private static Option Declare(QueryOption option)
    {
        string name = $"--{option.Name}";
        Option declared = option switch
        {
            { Placeholder: null } => new Option<bool>(name),
            { Name: "sensors" } => new Option<string[]>(name),
            _ => new Option<string>(name),
        };
        declared.HelpName = option.Placeholder;
        declared.Description = option.Description;
        return declared;
    }

    private Task RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        Dictionary<string, string[]> given = [];
        foreach ((string name, Option option) in options)
        {
            if (parsed.GetResult(option) is { Implicit: false } result)
            {
                given[name] = result.Tokens.Count == 0 ? ["true"] : [.. result.Tokens.Select(token => token.Value)];
            }
        }

        string? path = file.IsIn(parsed) && file.ValueIn(parsed) is not "-" and string named ? named : null;
        return AskAsync(KindIn(parsed), given, parsed.GetRequiredValue(database), path, timeout.ValueIn(parsed), cancel);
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
            string known = string.Join(", ", Enum.GetValues<QueryKind>().Select(QueryRequest.TitleOf));
            throw new BadInputException($"The question must be one of {known}. See scits query --help.");
        }
    }
}
