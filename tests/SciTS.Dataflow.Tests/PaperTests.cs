using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Tests;

/// <summary>The shipped designs against the measurements and formulas of the paper.</summary>
public sealed class PaperTests
{
    private const string Slow = "atlas-prototype", Fast = "atlas-prototype-3ghz";
    private const string BuildingOnly = "RegionRequests=0 AcceptPercent=100 Level1Rate=30kHz Duration=1s";

    /// <summary>The paper measured level 2 alone without clears.</summary>
    private const string Level2Only = "AcceptPercent=0 ClearCycles=0 Duration=0.5s";

    [Theory]
    [InlineData(Slow, 33_000)]
    [InlineData(Fast, 55_500)]
    public void Level_2_alone_reaches_the_plateau_of_table_2(string design, double hertz)
    {
        Outcome outcome = Run(Shipped(design), $"{Level2Only} ReadoutSystems=1 RegionRequests=1");

        AssertNear(hertz, outcome.Level1Hz, percent: 2);
        Assert.Equal(Part.Readout, outcome.Bottleneck);
    }

    [Theory]
    [InlineData(Slow, 1, 8_600)]
    [InlineData(Slow, 4, 8_600)]
    [InlineData(Fast, 1, 14_500)]
    public void Event_building_alone_reaches_the_plateau_of_table_2(string design, int systems, double hertz)
    {
        Outcome outcome = Run(Shipped(design), $"{BuildingOnly} ReadoutSystems={systems}");

        AssertNear(hertz, outcome.Steady.EventBuildingHz, percent: 2);
        Assert.Equal(Part.Readout, outcome.Bottleneck);
    }

    [Fact]
    public void With_one_link_the_fast_readout_meets_gigabit_Ethernet_first_as_in_figure_3a()
    {
        Outcome outcome = Run(Shipped(Fast), $"{BuildingOnly} ReadoutSystems=1 ReadoutLinks=1");

        AssertNear(119e6 / 12_400, outcome.Steady.EventBuildingHz, percent: 2);
        Assert.Equal(Part.ReadoutLink, outcome.Bottleneck);
    }

    [Theory]
    [InlineData(2)]
    [InlineData(6)]
    public void Below_the_plateau_each_builder_adds_100_MB_a_second_as_in_figure_3b(int builders)
    {
        Outcome outcome = Run(Shipped(Slow), $"{BuildingOnly} Builders={builders}");

        AssertNear(builders * 100e6, outcome.Steady.EventBuildingHz * 18 * 12_400, percent: 3);
        Assert.Equal(Part.Builder, outcome.Bottleneck);
    }

    [Fact]
    public void Sixteen_fragments_in_series_take_800_microseconds_as_in_figure_5b()
    {
        Outcome outcome = Run(
            Shipped(Fast), $"{Level2Only} RegionRequests=16 SupervisorTime=0 Level1Rate=500Hz Arrivals=periodic");

        AssertNear(800e-6, outcome.Level2Latency!.Mean, percent: 2);
    }

    [Theory]
    [InlineData(1)]
    [InlineData(10)]
    public void Both_together_reach_the_plateau_of_equation_2(int accepted)
    {
        Outcome outcome = Run(Shipped(Slow), $"ReadoutSystems=2 RegionRequests=1 AcceptPercent={accepted} Duration=1s");

        AssertNear(2e3 / GigahertzPerKilohertz(accepted / 100.0, 1 / 2.0, is2GHz: true), outcome.Level1Hz, percent: 3);
    }

    [Fact]
    public void Of_the_prototypes_only_the_fast_one_meets_the_requirements_as_in_figure_7()
    {
        Outcome slow = Run(Shipped(Slow), "Duration=0.5s"), fast = Run(Shipped(Fast), "Duration=1s");

        Assert.Equal((false, Part.Readout), (slow.IsSustained, slow.Bottleneck));
        Assert.True(fast.IsSustained);
        AssertNear(3_000, fast.Steady.EventBuildingHz, percent: 5);
    }

    [Fact]
    public void The_final_system_holds_100_kHz_for_nine_seconds_without_growing_queues_as_in_figure_8()
    {
        Outcome outcome = Run(Shipped("atlas-final"));

        Design design = outcome.Design;
        Assert.Equal((127, 110, 504), (design.Readout.Sources, design.Building.Builders, design.Level2.Processors));
        Assert.Equal((45, 9.0), (outcome.Samples.Count, outcome.Samples[^1].End));
        Assert.Equal((true, false, 0.0), (outcome.IsSustained, outcome.QueuesGrow, outcome.Whole.LostShare));
        Assert.All(outcome.Samples, sample => AssertNear(100_000, sample.Level1Hz, percent: 3));
        AssertNear(3_500, outcome.Steady.EventBuildingHz, percent: 2);
        AssertNear(
            100 * GigahertzPerKilohertz(0.035, 16 / 127.0, is2GHz: false) / 3.06,
            outcome.Steady.LoadOf(Part.Readout)!.Mean,
            percent: 1);
        Assert.All<Func<PeriodMeans, double>>(
            [sample => sample.EventsInLevel2, sample => sample.EventsInBuilding, sample => sample.EventsBuffered],
            queue =>
                AssertNear(outcome.Samples.Take(1..11).Average(queue), outcome.Samples.TakeLast(10).Average(queue), percent: 5));
    }

    [Fact]
    public void With_2_GHz_readout_systems_it_does_not_and_they_are_named()
    {
        Outcome outcome = Run(Shipped("atlas-final-2ghz"), "Duration=1.5s");

        Assert.Equal((false, Part.Readout, null), (outcome.IsSustained, outcome.Bottleneck, outcome.BottleneckNode));
        AssertNear(2e3 / GigahertzPerKilohertz(0.035, 16 / 127.0, is2GHz: true), outcome.Level1Hz, percent: 5);
    }

    [Fact]
    public void The_shipped_variants_of_the_final_system_differ_from_it_only_as_they_say()
    {
        Design final = Read(Shipped("atlas-final"));

        Assert.Equal(["ReadoutClock", "Level2Cycles", "BuildCycles", "ClearCycles"], Changes("atlas-final-2ghz"));
        Assert.Equal(["Duration", "Samples", "Component", "Node", "Factor", "From", "Until"], Changes("atlas-final-slow"));

        IEnumerable<string> Changes(string name) => Read(Shipped(name)).Parameters
            .ExceptBy(final.Parameters.Select(each => (each.Name, each.Value)), each => (each.Name, each.Value))
            .Select(each => each.Name);
    }

    /// <summary>Equations 1 and 2 with the costs of table 2: what each kHz of level-1 rate takes of a readout PC.</summary>
    private static double GigahertzPerKilohertz(double accepted, double requestsPerSystem, bool is2GHz) => is2GHz
        ? (accepted * 0.2252) + (requestsPerSystem * 0.06061) + 0.0074
        : (accepted * 0.20274) + (requestsPerSystem * 0.05564) + 0.0083;
}
