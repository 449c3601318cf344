using SciTS.Web.Plotting;

namespace SciTS.Page.Tests;

[Trait("Suite", "Fast")]
public class LineBuilderTests
{
    private const int Length = 60;

    [Fact]
    public void Every_instant_outside_the_holes_has_its_last_value_and_every_sample_shows()
    {
        var random = new Random(6);
        for (int round = 0; round < 2_000; round++)
        {
            int[] times = [.. Enumerable.Range(0, Length).Where(_ => random.Next(6) == 0)];
            PlotPeriod[] holes = [.. Enumerable.Range(0, random.Next(5)).Select(_ => random.Next(-5, Length))
                .Select(from => new PlotPeriod(from, from + random.Next(1, 15), "gap", ""))];
            List<MeasuredStep> samples =
                [.. times.Select(time => new MeasuredStep(new PlotSegment(time, time + 1, time, time, time, 1), time))];
            List<List<PlotSegment>> lines = LineBuilder.Build(new TimeRange(0, Length), before: -1, samples, holes);

            for (int instant = 0; instant < Length; instant++)
            {
                bool isInHole = holes.Any(hole => hole.From <= instant && instant < hole.To);
                (double, bool IsAlone)[] drawn = [.. lines.SelectMany(line => line
                    .Where(stretch => stretch.From <= instant && instant < stretch.To)
                    .Select(stretch => (stretch.Mean, isInHole && line.Count == 1)))];
                double value = times.LastOrDefault(time => time <= instant, -1);
                Assert.Equal(isInHole && !times.Contains(instant) ? [] : [(value, isInHole)], drawn);
            }

            Assert.All(lines, line =>
                Assert.Equal(line.Skip(1).Select(stretch => stretch.From), line.SkipLast(1).Select(stretch => stretch.To)));
        }
    }
}
