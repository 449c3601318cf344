using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.SystemMetrics;

namespace SciTS.Benchmark.Reports.Page.Sections;

internal sealed class SystemSections(Comparison comparison, Plotter plotter)
{
    private const string NoSamples = "Left out: there are no samples of Glances. Name it with --glances URL, and run for some seconds.";

    private readonly Dictionary<Contender, SystemHistory> histories =
        comparison.Contenders.Zip(comparison.Files.SelectMany(file => file.ReadSystemHistories())).ToDictionary();

    public Section LoadByClients()
    {
        IEnumerable<Chart> charts = Sweep.OverClients(comparison).Select(LoadOf)
            .MaxBy(pair => pair[0].Lines.Sum(line => line.Figures)) ?? [];
        return new Section(
            "CPU and memory by clients",
            "Means over each ingestion, for the whole machine. Solid lines are user and system CPU, and dashed ones user CPU alone. "
                + "A step of less than two seconds may have no point.",
            "Figure 7.5")
        {
            Charts = [.. charts.Where(chart => chart.Lines.Any(line => line.Figures > 1))],
        }.Or(histories.Values.Any(history => history.Curve.Any())
            ? "Left out: it needs ingestions of two seconds or more, with two or more ClientNumberOptions."
            : NoSamples);
    }

    public Section LoadOverTime()
    {
        double longest = histories.Values.SelectMany(history => history.Curve).Select(point => point.Seconds).DefaultIfEmpty().Max();
        (string unit, double seconds) = longest switch { > 5 * 3600 => ("h", 3600.0), > 5 * 60 => ("min", 60), _ => ("s", 1) };
        IEnumerable<Gauge> gauges = Gauge.All.Where(gauge => gauge != Gauge.UserCpu);
        IEnumerable<Chart> charts = gauges.Select(gauge => new Chart(gauge.Title, $"Time ({unit})", gauge.Unit)
        {
            Lines =
            [
                .. from run in histories
                   let line = plotter.Line(run.Key, run.Value.Curve.Select(point => new Point(point.Seconds / seconds, point.Load[gauge])))
                   where line.Figures > 0
                   select line,
            ],
        });
        return new Section(
            "The machine over time",
            "As Glances saw it, from each database's first step to its last. In a long run, each point is the mean of many samples.",
            "Figure 7.7")
        {
            Charts = [.. charts.Where(chart => chart.Lines.Count > 0)],
        }.Or(NoSamples);
    }

    private Chart[] LoadOf(Sweep sweep)
    {
        return
        [
            Of("CPU", Gauge.Cpu, [.. Lines(Gauge.Cpu), .. Lines(Gauge.UserCpu).Select(line => line with { Dashed = true })]),
            Of("Memory used", Gauge.Memory, Lines(Gauge.Memory)),
        ];

        Chart Of(string title, Gauge gauge, Line[] lines) =>
            new($"{title}. {sweep.Title}", "Concurrent clients", gauge.Unit) { Categories = sweep.ClientCounts, Lines = lines };

        Line[] Lines(Gauge gauge) =>
            plotter.Lines(sweep.Entries, entry => [new Point(Sweep.ClientsOf(entry), histories[entry.Contender].During(entry.Step!)[gauge])]);
    }
}
