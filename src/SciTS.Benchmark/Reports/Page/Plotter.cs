using SciTS.Benchmark.Reports.Judging;

namespace SciTS.Benchmark.Reports.Page;

/// <summary>Turns entries into one series for each database, in its colour. Figures that do not count are not drawn.</summary>
internal sealed class Plotter(Palette palette)
{
    public Line Line(Contender contender, IEnumerable<Point> points) => new(contender.Label, palette[contender], [.. points]);

    /// <summary>Only those that have a figure to show.</summary>
    public Line[] Lines(IEnumerable<Entry> entries, Func<Entry, IEnumerable<Point>> points) =>
        [.. ByContender(entries).Select(own => Line(own.Key, own.SelectMany(points))).Where(line => line.Figures > 0)];

    public Chart BoxPlot(string title, string xTitle, IEnumerable<Entry> entries, Func<Entry, string> category)
    {
        Entry[] timed = [.. entries.Where(entry => entry is { Counts: true, Latency: not null })];
        return new Chart(title, xTitle, "Latency (ms, log scale)")
        {
            Categories = [.. timed.Select(category).Distinct()],
            Boxes =
            [
                .. from own in ByContender(timed)
                   select new Boxes(own.Key.Label, palette[own.Key], [.. own.Select(entry => new Box(category(entry), entry.Latency!))]),
            ],
        };
    }

    private static IEnumerable<IGrouping<Contender, Entry>> ByContender(IEnumerable<Entry> entries) =>
        entries.Where(entry => entry.Counts).GroupBy(entry => entry.Contender);
}
