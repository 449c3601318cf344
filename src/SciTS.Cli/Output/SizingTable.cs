using SciTS.Benchmark.Sizing;
using SciTS.Configuration.Text;

namespace SciTS.Cli.Output;

internal static class SizingTable
{
    private static readonly string[] Columns =
        ["Database", "Sustained rows/s", "Headroom", "Write p99 ms", "Query p99 ms", "Bytes/sample", "Disk/year", "Keeps up"];

    public static void Print(SizingGoal goal, IReadOnlyList<SizingResult> results)
    {
        string title = $"{goal.Sensors:N0} sensors at {goal.Hertz:0.####} Hz are {Figures.Rate(goal.RowsPerSecond)} rows/s. "
            + $"The target is a p99 of {goal.P99.TotalMilliseconds:0.###} ms, "
            + $"held for {goal.Trial.TotalSeconds:0.###} s with dashboard queries.";
        Tables.Print(title, Columns, results.OrderByDescending(result => result.Sustained?.RowsPerSecond).Select(RowOf));
        foreach (SizingResult result in results)
        {
            string[] errors = result.Error is null ? [] : [result.Error];
            string[] wrongAnswers = result.WrongAnswer is null ? [] : [result.WrongAnswer];
            Messages.Findings(result.Database, result.Warnings, errors, wrongAnswers);
        }
    }

    private static string[] RowOf(SizingResult result) =>
    [
        $"{result.Database} {result.ServerVersion}",
        Cell(result.Sustained?.RowsPerSecond, Figures.Rate),
        Cell(result.Sustained?.Headroom, times => Figures.Number(times) + "x"),
        Cell(result.Sustained?.WriteP99Ms, Figures.Number),
        Cell(result.Sustained?.QueryP99Ms, Figures.Number),
        Cell(result.Storage?.BytesPerSample, Figures.Number),
        Cell(result.BytesPerYear, Figures.Bytes) + (result.Storage is { Settled: false } ? " (not settled)" : ""),
        result switch
        {
            { WrongAnswer: not null } => "WRONG",
            { Error: not null } => "failed",
            { Sustained.Headroom: >= 1 } => "yes",
            _ => result.IsComplete ? "no" : "unknown",
        },
    ];

    private static string Cell(double? value, Func<double, string> format) => value is double known ? format(known) : "-";
}
