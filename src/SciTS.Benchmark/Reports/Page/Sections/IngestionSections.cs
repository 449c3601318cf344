using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Reports.Page.Plotting;
using SciTS.Benchmark.Results;
using SciTS.Configuration.Text;
using SciTS.Reporting;

namespace SciTS.Benchmark.Reports.Page.Sections;

internal sealed class IngestionSections(Comparison comparison, Plotter plotter)
{
    private const int MostPoints = 300;
    private const int BytesPerRow = 24;
    private const string RateAxis = "Rate (rows/s)";

    public ReportSection LatencyByBatchSize() => new ReportSection(
        "Latency by batch size",
        "How long one batch takes. A box spans the middle half of the batches, its solid line is the median, "
            + "its dashed line the mean, and its whiskers reach the fastest and the slowest.",
        "Figure 7.3")
    {
        Charts =
        [
            .. from sweep in Sweep.OverBatchSizes(comparison)
               select plotter.BoxPlot(sweep.Title, "Batch size (rows)", sweep.Scores, score => $"{score.Step!.BatchSize:N0}"),
        ],
    }.Or("Left out: no ingestion at full speed was verified.");

    public ReportSection RateByClients() => new ReportSection(
        "Ingestion rate by clients", "Whether more writers bring more rows. The bars are 95% confidence intervals.", "Figure 7.4")
    {
        Charts =
        [
            .. Sweep.OverClients(comparison).Select(sweep => new Chart(sweep.Title, "Concurrent clients", RateAxis)
            {
                Categories = sweep.ClientCounts,
                Lines = plotter.Lines(sweep.Scores, score => [RateAtClients(score)]),
            }),
        ],
    }.Or("Left out: it needs verified ingestions with two or more ClientNumberOptions.");

    public ReportSection RateByTableSize()
    {
        Contest[] largest =
        [
            .. comparison.Contests.Where(contest => contest is { Case.Metric.HigherIsBetter: true, Leaders.Count: > 0 })
                .OrderBy(contest => contest.HasRivals).ThenBy(contest => contest.Leaders[0].Step!.Rows).TakeLast(1),
        ];
        return new ReportSection(
            "Ingestion rate by table size",
            "Whether writing slows down as the table grows, in the largest ingestion.",
            "Figure 7.6, table 7.2")
        {
            Charts =
            [
                .. from contest in largest
                   select new Chart(contest.Title, "Table size (rows)", RateAxis)
                   {
                       Lines = plotter.Lines(contest.Scores, Growth),
                   },
            ],
            Tables =
            [
                .. largest.Select(contest => new ReportTable(
                    $"{contest.Title}. A row counts as {BytesPerRow} bytes.",
                    ["Database", "Rows", "Total time (s)", "Rows/s", "MB/s", "Client CPU (s)", "Check"],
                    contest.Scores.Select(TotalsOf))),
            ],
        }.Or("Left out: no ingestion at full speed was verified.");
    }

    private static ChartPoint RateAtClients(Score score)
    {
        ErrorBar? bar = score.Interval is Interval interval ? new ErrorBar(interval.Low, interval.High) : null;
        return new ChartPoint(Sweep.ClientsOf(score), score.Value, bar);
    }

    /// <summary>By the minute once that is finer than by the tenth.</summary>
    private static IEnumerable<ChartPoint> Growth(Score score)
    {
        IReadOnlyList<RatePoint>?[] curves = [score.Step!.RateBySize, score.Step.RatePerMinute];
        IReadOnlyList<RatePoint> rates = curves.MaxBy(rates => rates?.Count) ?? [];
        return rates.Chunk((rates.Count / MostPoints) + 1)
            .Select(chunk => new ChartPoint(chunk[^1].Rows, chunk.Average(rate => rate.RowsPerSecond)));
    }

    private static string[] TotalsOf(Score score) =>
    [
        score.Contender.Label,
        $"{score.Step!.Rows:N0}",
        Figures.Number(score.Step.Seconds),
        .. Cells.Numbers(score.Value, score.Value * BytesPerRow / 1e6, score.Step.ClientCpuSeconds),
        Cells.Check(score),
    ];
}
