using SciTS.Core;
using SciTS.Dataflow.Reports;
using SciTS.Dataflow.Results;
using SciTS.Reporting;

namespace SciTS.Dataflow.Tests;

[Trait("Suite", "Fast")]
public sealed class SweepTests
{
    [Fact]
    public void The_rate_rises_with_the_builders_until_the_offered_rate_as_in_figure_3()
    {
        const double BuilderHz = 1 / (4 * (10e-6 + (12.396 * 9.2e-6)));

        SweepOutcome result = RunSweep("Builders=4,1,2", "AcceptPercent=25", "XOff=20", "XOn=10", "Duration=0.5s");

        IReadOnlyList<ChartPoint> curve = ChartOf(result, "Event-building rate").Lines.Single().Points;
        Assert.Equal([1.0, 2.0, 4.0], curve.Select(point => (double)point.X));
        AssertNear(BuilderHz, curve[0].Y!.Value, percent: 5);
        AssertNear(2 * BuilderHz, curve[1].Y!.Value, percent: 5);
        AssertNear(5_000, curve[2].Y!.Value, percent: 10);
    }

    [Fact]
    public void Each_further_list_multiplies_the_curves_and_each_point_is_the_run_of_its_own_values()
    {
        SweepOutcome result =
            RunSweep("Level1Rate=5000Hz,10kHz", "AcceptPercent=1,5", "Architecture=bus,switch", "Duration=0.1s");

        Chart chart = ChartOf(result, "Event-building rate");
        Assert.Equal(("Level1Rate (kHz)", 4), (chart.XTitle, chart.Lines.Count));
        Outcome alone = Run(Small(), "Level1Rate=5kHz AcceptPercent=5 Architecture=switch Duration=0.1s");
        Assert.Equal(
            new ChartPoint(5.0, alone.Steady.EventBuildingHz),
            chart.Lines.Single(line => line.Name == "AcceptPercent=5, Architecture=switch").Points[0]);
    }

    [Fact]
    public void Words_are_drawn_as_categories() =>
        Assert.Equal(["switch", "bus"], ChartOf(RunSweep("Architecture=switch,bus", "Duration=0.1s"), "Load").Categories!);

    [Theory]
    [InlineData("Name=a,b")]
    [InlineData("Builders=1,2", "builders=3")]
    public void A_name_and_a_list_that_is_replaced_are_no_sweep(params string[] settings) =>
        Assert.Single(ReadSweep(settings).Points);

    [Theory]
    [InlineData("an empty value", "Builders=1,,2")]
    [InlineData("a value twice", "Builders=1,2,1")]
    [InlineData("Write 1000, not 1,000", "FragmentBytes=1,033")]
    [InlineData("Builders=\"many\": Write a whole number", "Builders=1,many")]
    [InlineData("a number with a unit", "AlgorithmTime=2,5ms")]
    [InlineData("takes this", "Bilders=1,2")]
    [InlineData("more than 8 curves", "Builders=1,2", "Seed=1,2,3", "Inputs=1,2,3")]
    public void A_bad_list_is_refused(string error, params string[] settings) =>
        Assert.Contains(error, Assert.Throws<BadInputException>(() => ReadSweep(settings)).Message);

    private static Sweep ReadSweep(params string[] settings)
    {
        using var folder = new TempFolder();
        return Sweep.Read(folder.Write("design.xml", Small()), settings);
    }

    private static SweepOutcome RunSweep(params string[] settings)
    {
        Sweep sweep = ReadSweep(settings);
        return new SweepOutcome(sweep, [.. sweep.Points.Select(point => Simulation.Run(point.Design))]);
    }

    private static Chart ChartOf(SweepOutcome result, string title) =>
        new SweepCharts(result).All.Single(chart => chart.Title == title);
}
