using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Reports;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Tests;

public sealed class BottleneckTests
{
    public static TheoryData<string, int> SlowParts => new()
    {
        { "readout", 6 }, { "readout-link", 25 }, { "supervisor", 6 }, { "concentrator", 12 }, { "processor-link", 70 },
        { "processor", 300 }, { "manager", 40 }, { "builder-link", 40 }, { "builder", 40 },
    };

    [Fact]
    public void A_design_that_holds_its_rate_names_its_busiest_part()
    {
        Outcome outcome = Run(Small());

        Assert.Equal((true, Part.Readout, 0.0), (outcome.IsSustained, outcome.Bottleneck, outcome.Whole.LostShare));
    }

    [Theory]
    [MemberData(nameof(SlowParts))]
    public void Whichever_part_is_too_slow_is_named(string part, int factor)
    {
        Outcome outcome = Run(Small($"""<Slow Component="{part}" Factor="{factor}"/>"""));

        Assert.Equal((false, part, null), (outcome.IsSustained, outcome.Bottleneck.Id(), outcome.BottleneckNode));
    }

    [Theory]
    [MemberData(nameof(SlowParts))]
    public void It_is_named_also_when_it_is_slow_too_briefly_to_look_busy(string part, int factor)
    {
        Outcome outcome = Run(
            Small($"""<Slow Component="{part}" Factor="{2 * factor}" From="0.3s" Until="0.4s"/>"""), "BufferedEvents=1000");

        Assert.Equal((false, part), (outcome.IsSustained, outcome.Bottleneck.Id()));
        Assert.InRange(outcome.Steady.LoadOf(outcome.Bottleneck)!.Busy, 0, 0.9);
        Assert.Equal(0, outcome.Samples.Take(13).Concat(outcome.Samples.TakeLast(5)).Sum(sample => sample.LostShare));
    }

    [Fact]
    public void One_slow_readout_system_holds_everything_back_and_is_named()
    {
        Outcome outcome = Run(Small("""<Slow Component="readout" Node="3" Factor="6"/>"""));

        Assert.Equal((Part.Readout, 3), (outcome.Bottleneck, outcome.BottleneckNode));
        AssertNear(3.06e9 / 6 / ((0.05 * 202_740) + (0.5 * 55_640) + 8_300), outcome.Level1Hz, percent: 5);
        Assert.StartsWith("The bottleneck: readout system 3, which is slow.", new OutcomeText(outcome).Limit);
    }

    [Theory]
    [InlineData("supervisor")]
    [InlineData("processor")]
    [InlineData("builder")]
    public void Work_goes_round_one_slow_node_of_a_farm(string part)
    {
        Outcome outcome = Run(Small($"""<Slow Component="{part}" Node="2" Factor="300"/>"""));

        Assert.True(outcome.IsSustained);
        Load slowed = outcome.Steady.Loads.Single(load => load.Part.Id() == part);
        Assert.InRange(slowed.Top, 0.7, 1);
    }

    [Theory]
    [InlineData("Processors=2 ProcessorEvents=1", Part.Processor, BackPressure.Level2Full)]
    [InlineData("Builders=1 BuilderEvents=1 BuilderOutstanding=1", Part.Builder, BackPressure.XOff)]
    [InlineData("BufferedEvents=100", Part.ReadoutBuffer, BackPressure.BuffersFull)]
    public void Too_few_places_limit_a_design_in_which_nothing_is_busy(string settings, Part part, BackPressure cause)
    {
        Outcome outcome = Run(Small(), settings);

        Assert.Equal((false, part), (outcome.IsSustained, outcome.Bottleneck));
        Assert.Equal([cause], outcome.Whole.Lost.Where(lost => lost.Value > 0).Select(lost => lost.Key));
        Assert.All(outcome.Steady.Loads, load => Assert.InRange(load.Busy, 0, 0.7));
    }

    [Fact]
    public void Clears_alone_can_fill_the_buffers_which_never_overflow()
    {
        Outcome outcome = Run(Small(), "RegionRequests=0 AcceptPercent=0 ClearCycles=306000 BufferedEvents=1000");

        Assert.Equal(Part.Readout, outcome.Bottleneck);
        AssertNear(10_000, outcome.Level1Hz, percent: 2);
        Assert.InRange(outcome.Samples.Max(sample => sample.EventsBuffered), 900, 1_000);
    }

    [Fact]
    public void XOff_lasts_until_the_queue_is_down_to_XOn_and_so_swings_more_than_shut_inputs_do()
    {
        Outcome xOff = Run(Small(), "Builders=1 AcceptPercent=20 XOff=200 XOn=100 Samples=100");
        Outcome shut = Run(Small(), "AlgorithmTime=2.4ms Samples=100");

        Assert.InRange(xOff.Samples.Skip(20).Min(sample => sample.EventsInBuilding), 90, 120);
        Assert.InRange(xOff.Samples.Max(sample => sample.EventsInBuilding), 180, 210);
        Assert.False(xOff.QueuesGrow || shut.QueuesGrow);
        Assert.Equal(0, xOff.Samples.Min(sample => sample.Level1Hz));
        Assert.All(shut.Samples.Skip(20), sample => AssertNear(shut.Level1Hz, sample.Level1Hz, percent: 25));
        Assert.InRange(shut.Steady.Lost[BackPressure.Level2Full], 0.4, 0.6);
    }

    [Theory]
    [InlineData("DecisionTime=60us AssignTime=0", Part.Manager, 1 / 60e-6)]
    [InlineData("DecisionTime=50.5us AssignTime=0 Arrivals=periodic", Part.Manager, 1 / 50.5e-6)]
    [InlineData("Builders=1 AcceptPercent=20 XOff=1000000", Part.Builder, 100e6 / (4 * 12_400) / 0.2)]
    public void A_queue_that_grows_without_back_pressure_yet_is_not_taken_for_a_sustained_rate(
        string settings, Part part, double hertz)
    {
        Outcome outcome = Run(Small(), settings);

        Assert.Equal(
            (false, true, part, 0.0), (outcome.IsSustained, outcome.QueuesGrow, outcome.Bottleneck, outcome.Whole.LostShare));
        AssertNear(hertz, outcome.Level1Hz, percent: 4);
        Assert.StartsWith("small has not settled at 20.0 kHz.", new OutcomeText(outcome).Headline);
        Assert.Contains(new OutcomeText(outcome).Warnings, warning => warning.Contains("still growing"));
    }

    [Fact]
    public void One_card_answers_23_percent_of_100_kHz_but_not_much_more()
    {
        const string Card =
            "Architecture=switch ReadoutSystems=1 Inputs=3 Cards=1 FragmentBytes=1000 FrameBytes=6000 RegionRequests=0";

        Outcome outcome = Run(
            Small(), $"{Card} AcceptPercent=23 Level1Rate=150kHz Supervisors=12 Builders=32 AssignTime=0 Duration=0.5s");

        Assert.InRange(outcome.Level1Hz, 100_000, 115_000);
        Assert.StartsWith("The bottleneck: the readout card,", new OutcomeText(outcome).Limit);
    }

    [Fact]
    public void Switch_based_readout_answers_over_twice_the_requests_of_bus_based()
    {
        const string Demanding = "ReadoutSystems=1 RegionRequests=8 Processors=60 Level1Rate=30kHz Duration=0.3s";

        Outcome bus = Run(Small(), Demanding), switched = Run(Small(), $"{Demanding} Architecture=switch");

        Assert.InRange(switched.Level1Hz / bus.Level1Hz, 2, 4);
    }
}
