using System.CommandLine;
using SciTS.Benchmark.Sizing;
using SciTS.Benchmark.Workloads;
using SciTS.Cli.Output;
using SciTS.Common.Text;

namespace SciTS.Cli.Commands;

internal sealed class SizeCommand : Command
{
    private readonly Option<int> sensors = Options.Of("--sensors", "N", "How many sensors you have.", Parse.Count(1, Limits.Sensors)).Needed();
    private readonly Option<double> rate = Options.Of("--rate", "HZ", "Samples a second from each.", Parse.NumberIn(0.0001, 100_000)).Needed();
    private readonly Option<string[]> databases = DatabaseList.NewOption().Needed();
    private readonly Option<long?> p99 = Options.Of<long?>(
        "--p99", "SPAN", "The p99 target for writes and dashboard queries. [default: 1s]", text => Parse.Span(1, Micros.Hour)(text));
    private readonly Option<long?> trial = Options.Of<long?>(
        "--trial", "SPAN", "How long each rate is held. [default: 15s]", text => Parse.Span(Micros.Second, Micros.Day)(text));
    private readonly Option<int?> clients = Options.Of<int?>(
        "--clients", "N", "Writing clients. [default: 2]", text => Parse.Count(1, 256)(text));

    public SizeCommand()
        : base("size", "Find the highest rate that each database sustains, and the disk that it needs in a year.")
    {
        Array.ForEach<Option>([sensors, rate, databases, p99, trial, clients], Add);
        SetAction(async (parsed, cancel) => (int)await RunAsync(parsed, cancel));
    }

    private async Task<ExitCode> RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        var goal = new SizingGoal(
            parsed.GetValue(sensors),
            parsed.GetValue(rate),
            Micros.ToTimeSpan(parsed.GetValue(p99) ?? Micros.Second),
            Micros.ToTimeSpan(parsed.GetValue(trial) ?? (15 * Micros.Second)),
            parsed.GetValue(clients) ?? 2);
        using var targets = new DatabaseList(parsed.GetRequiredValue(databases));

        IReadOnlyList<SizingResult> results;
        using (var progress = new ProgressDisplay())
        {
            results = await Sizer.RunAsync(goal, targets, progress, cancel);
        }

        SizingTable.Print(goal, results);
        return ExitCodes.Of(
            wrong: results.Any(result => result.WrongAnswer is not null), cancel.IsCancellationRequested, failed: results.Any(result => result.Error is not null));
    }
}
