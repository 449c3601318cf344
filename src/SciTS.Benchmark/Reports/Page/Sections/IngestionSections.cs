using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Results;
using SciTS.Configuration.Text;

namespace SciTS.Benchmark.Reports.Page.Sections;

internal sealed class IngestionSections(Comparison comparison, Plotter plotter)
{
    private const int MostPoints = 300;
    private const int BytesPerRow = 24;
    private const string RateAxis = "Rate (rows/s)";

    public Section LatencyByBatchSize() => new Section(
        "Latency by batch size",
        "How long one batch takes. A box spans the middle half of the batches, its solid line is the median, its dashed line the mean, "
            + "and its whiskers reach the fastest and the slowest.",
        "Figure 7.3")
    {
        Charts =
        [
            .. Sweep.OverBatchSizes(comparison)
                .Select(sweep => plotter.BoxPlot(sweep.Title, "Batch size (rows)", sweep.Entries, entry => $"{entry.Step!.BatchSize:N0}")),
        ],
    }.Or("Left out: no ingestion at full speed was verified.");

    public Section RateByClients() => new Section(
        "Ingestion rate by clients", "Whether more writers bring more rows. The bars are 95% confidence intervals.", "Figure 7.4")
    {
        Charts =
        [
            .. Sweep.OverClients(comparison).Select(sweep => new Chart(sweep.Title, "Concurrent clients", RateAxis)
            {
                Categories = sweep.ClientCounts,
                Lines = plotter.Lines(sweep.Entries, entry => [new Point(Sweep.ClientsOf(entry), entry.Value, entry.Interval)]),
            }),
        ],
    }.Or("Left out: it needs verified ingestions with two or more ClientNumberOptions.");

    public Section RateByTableSize()
    {
        Contest[] largest =
        [
            .. comparison.Contests.Where(contest => contest is { Challenge.Metric.HigherIsBetter: true, Leaders.Count: > 0 })
                .OrderBy(contest => contest.HasRivals).ThenBy(contest => contest.Leaders[0].Step!.Rows).TakeLast(1),
        ];
        return new Section(
            "Ingestion rate by table size", "Whether writing slows down as the table grows, in the largest ingestion.", "Figure 7.6, table 7.2")
        {
            Charts =
            [
                .. from contest in largest
                   select new Chart(contest.Title, "Table size (rows)", RateAxis) { Lines = plotter.Lines(contest.Entries, Growth) },
            ],
            Tables =
            [
                .. largest.Select(contest => new Table(
                    $"{contest.Title}. A row counts as {BytesPerRow} bytes.",
                    ["Database", "Rows", "Total time (s)", "Rows/s", "MB/s", "Client CPU (s)", "Check"],
                    contest.Entries.Select(TotalsOf))),
            ],
        }.Or("Left out: no ingestion at full speed was verified.");
    }

    /// <summary>By the minute once that is finer than by the tenth.</summary>
    private static IEnumerable<Point> Growth(Entry entry)
    {
        IReadOnlyList<RatePoint> rates = new[] { entry.Step!.RateBySize, entry.Step.RatePerMinute }.MaxBy(rates => rates?.Count) ?? [];
        return rates.Chunk((rates.Count / MostPoints) + 1).Select(chunk => new Point(chunk[^1].Rows, chunk.Average(rate => rate.RowsPerSecond)));
    }

    private static string[] TotalsOf(Entry entry) =>
    [
        entry.Contender.Label,
        $"{entry.Step!.Rows:N0}",
        Figures.Number(entry.Step.Seconds),
        .. Cells.Numbers(entry.Value, entry.Value * BytesPerRow / 1e6, entry.Step.ClientCpuSeconds),
        Cells.Check(entry),
    ];
}
