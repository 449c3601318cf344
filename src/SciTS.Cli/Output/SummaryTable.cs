using SciTS.Benchmark.Results;
using SciTS.Configuration.Text;

namespace SciTS.Cli.Output;

internal static class SummaryTable
{
    private static readonly string[] Columns = ["Step", "Rows/s", "Min", "Mean", "p50", "p95", "p99", "Max", "SD", "Check"];

    public static void Print(IReadOnlyList<RunResult> runs)
    {
        foreach (RunResult run in runs.Where(run => run.Steps.Count > 0))
        {
            string disk = run.Storage is { } storage
                ? $", {Figures.Number(storage.BytesPerSample)} bytes per sample{(storage.Settled ? "" : " (not settled)")}"
                : "";
            string cache = run.Steps.Any(step => step.Cache == CacheState.Cold) ? ", cold queries" : "";
            Tables.Print(
                $"{run.Database} {run.ServerVersion}{disk}{cache}. Latencies in ms.", Columns, run.Steps.SelectMany(RowsOf));
        }
    }

    private static IEnumerable<string[]> RowsOf(StepResult step)
    {
        // A mixed step's queries stand right below it.
        bool isMixedQuery = step is { Mixed: true, Kind: not StepResult.IngestionKind };
        string label = isMixedQuery ? "+ " + step.Label.Split(" during ")[0] : step.Label;
        string rate = step.RowsPerSecond is double rowsPerSecond ? Figures.Rate(rowsPerSecond) : "";
        yield return [label, rate, .. Cells(step.LatencyMs), CheckOf(step)];
        if (step.VisibilityMs is not null)
        {
            yield return ["+ write to visibility", "", .. Cells(step.VisibilityMs), ""];
        }
    }

    private static IEnumerable<string> Cells(LatencyStats? ms) =>
        new[] { ms?.Min, ms?.Mean, ms?.P50, ms?.P95, ms?.P99, ms?.Max, ms?.StdDev }
            .Select(cell => cell is double value ? Figures.Number(value) : "-");

    private static string CheckOf(StepResult step) => step switch
    {
        { WrongAnswer: not null } => "WRONG",
        { Failed: > 0 } => $"{step.Failed} failed",
        { Verified: true } => "verified",
        _ => "unchecked",
    };
}
