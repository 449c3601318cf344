using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Reports.Page.Plotting;
using SciTS.Benchmark.Results;
using SciTS.Reporting;

namespace SciTS.Benchmark.Reports.Page.Sections;

internal sealed class LatencySections(Comparison comparison, Plotter plotter)
{
    private const string During = " during ";

    public ReportSection Queries()
    {
        Contest[] queries =
            [.. comparison.Contests.Where(contest => StepOf(contest) is { Mixed: false, Kind: not StepResult.IngestionKind })];
        return new ReportSection(
            "Query latency",
            "From sending a query until its last row is decoded. "
                + "Before a cold query the caches were emptied; a warm one finds them as they are.",
            "Tables 7.3 to 7.7")
        {
            Charts = [.. BoxPlot("Every query", "Query", queries)],
            Tables = [.. queries.Select(query => TableOf(query, TitleWithCache(query)))],
        }.Or("Left out: no query ran on its own.");
    }

    public ReportSection Mixed()
    {
        Contest[] contests = [.. comparison.Contests.Where(contest => StepOf(contest) is { Mixed: true } or { Rate: not null })];
        return new ReportSection(
            "Mixed and scheduled workloads",
            "Queries while rows come in, and how long a written sample takes to show on another connection. "
                + "Where a rate is set, a write's latency counts from when it was due, so a stall shows.")
        {
            Charts =
            [
                .. contests.GroupBy(contest => contest.Title.Split(During)[^1])
                    .SelectMany(step => BoxPlot(step.Key, "Operation", [.. step])),
            ],
            Tables = [.. contests.Select(contest => TableOf(contest, contest.Title))],
        }.Or("Left out: the workload has no <Mixed> step and sets no Rate.");
    }

    private static string TitleWithCache(Contest query) =>
        query.Case.Cache == CacheState.Cold ? query.Title : $"{query.Title}, warm";

    private static string Numbered(string name, int index) => index == 0 ? name : $"{name} ({index + 1})";

    private static IEnumerable<string> LatencyCells(LatencyStats? ms) =>
        Cells.Numbers(ms?.Min, ms?.Mean, ms?.P95, ms?.P99, ms?.Max, ms?.StdDev);

    private static StepResult? StepOf(Contest contest) => contest.Scores[0].Step;

    private static ReportTable TableOf(Contest contest, string title) => new(
        $"{title} (ms)",
        ["Database", "Count", "Min", "Mean", "95%", "99%", "Max", "Std. dev.", "Check"],
        contest.Scores.Select<Score, string[]>(score =>
        [
            score.Contender.Label,
            score.Latency == score.Step!.LatencyMs ? $"{score.Step.Operations:N0}" : "–",
            .. LatencyCells(score.Latency),
            Cells.Check(score),
        ]));

    private static string OperationOf(Contest contest) =>
        contest.Case.Area == Area.Writing && !contest.Title.Contains(During, StringComparison.Ordinal)
            ? "Write"
            : contest.Title.Split(During)[0];

    private IEnumerable<Chart> BoxPlot(string title, string axis, Contest[] contests)
    {
        // Namesakes that cannot be compared must not share a place on the axis.
        Dictionary<BenchmarkCase, string> names = contests.GroupBy(OperationOf)
            .SelectMany(namesakes => namesakes.Select((contest, i) => (contest.Case, Numbered(namesakes.Key, i))))
            .ToDictionary();
        Chart chart = plotter.BoxPlot(title, axis, contests.SelectMany(contest => contest.Scores), score => names[score.Case]);
        return chart.Boxes.Count > 0 ? [chart] : [];
    }
}
