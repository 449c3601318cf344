using SciTS.Benchmark.Reports.Judging;

namespace SciTS.Benchmark.Reports.Page.Plotting;

/// <summary>Turns scores into one series for each database, in its colour. Figures that do not count are not drawn.</summary>
internal sealed class Plotter(Palette palette)
{
    public ChartLine Line(Contender contender, IEnumerable<ChartPoint> points) => new(contender.Label, palette[contender], [.. points]);

    /// <summary>Only those that have a figure to show.</summary>
    public ChartLine[] Lines(IEnumerable<Score> scores, Func<Score, IEnumerable<ChartPoint>> points) =>
        [.. ByContender(scores).Select(own => Line(own.Key, own.SelectMany(points))).Where(line => line.Figures > 0)];

    public Chart BoxPlot(string title, string xTitle, IEnumerable<Score> scores, Func<Score, string> category)
    {
        Score[] timed = [.. scores.Where(score => score is { Counts: true, Latency: not null })];
        return new Chart(title, xTitle, "Latency (ms, log scale)")
        {
            Categories = [.. timed.Select(category).Distinct()],
            Boxes =
            [
                .. from own in ByContender(timed)
                   select new Boxes(own.Key.Label, palette[own.Key], [.. own.Select(score => new Box(category(score), score.Latency!))]),
            ],
        };
    }

    private static IEnumerable<IGrouping<Contender, Score>> ByContender(IEnumerable<Score> scores) =>
        scores.Where(score => score.Counts).GroupBy(score => score.Contender);
}
