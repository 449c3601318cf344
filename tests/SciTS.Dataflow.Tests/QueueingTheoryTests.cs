using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Tests;

/// <summary>Whole designs, reduced to one queue with a service time of 1 ms.</summary>
[Trait("Suite", "Fast")]
public sealed class QueueingTheoryTests
{
    private const double Service = 0.001;
    private const string Exponential = "AlgorithmTime=1ms AlgorithmSpread=exponential";

    [Theory]
    [InlineData(0.3, 200)]
    [InlineData(0.8, 1_000)]
    public void One_processor_with_exponential_work_is_an_MM1_queue(double load, int seconds)
    {
        Outcome outcome = Run(Free, $"{Exponential} ProcessorCores=1 Level1Rate={load * 1_000:0}Hz Duration={seconds}s");

        AssertNear(Service / (1 - load), outcome.Level2Latency!.Mean, percent: 3);
        AssertNear(Math.Log(100) * Service / (1 - load), outcome.Level2Latency.P99, percent: 5);
        AssertNear(load / (1 - load), outcome.Steady.EventsInLevel2, percent: 3);
        AssertNear(load, outcome.Steady.LoadOf(Part.Processor)!.Busy, percent: 2);
        Assert.True(outcome.IsSustained);
    }

    [Theory]
    [InlineData(0.3, 200)]
    [InlineData(0.8, 500)]
    public void One_processor_with_fixed_work_is_an_MD1_queue(double load, int seconds)
    {
        Outcome outcome = Run(Free, $"AlgorithmTime=1ms Level1Rate={load * 1_000:0}Hz Duration={seconds}s");

        AssertNear(WaitInMD1(load), outcome.Level2Latency!.Mean - Service, percent: 5);
    }

    [Theory]
    [InlineData(Part.Supervisor, "SupervisorTime=1ms")]
    [InlineData(Part.Manager, "DecisionTime=1ms")]
    [InlineData(Part.Readout, "RegionRequests=1 ReadoutClock=1GHz Level2Cycles=1000000")]
    [InlineData(Part.ReadoutLink, "RegionRequests=1 ReadoutLinks=1 Bandwidth=8Mbit/s FragmentBytes=934")]
    public void So_is_any_other_component_with_fixed_work(Part part, string cost)
    {
        Outcome outcome = Run(Free, $"{cost} ProcessorEvents=1000 Level1Rate=600Hz Duration=300s");

        AssertNear(WaitInMD1(0.6), outcome.Steady.LoadOf(part)!.Wait, percent: 3);
        Assert.Equal(part, outcome.Steady.Loads.MaxBy(load => load.Wait)!.Part);
    }

    [Theory]
    [InlineData("Processors=2")]
    [InlineData("ProcessorCores=2 ProcessorEvents=1000")]
    public void Two_processors_or_two_cores_are_an_MM2_queue(string two)
    {
        const double Load = 0.6;

        Outcome outcome = Run(Free, $"{Exponential} {two} Level1Rate=1200Hz Duration=150s");

        AssertNear(Service / (1 - (Load * Load)), outcome.Level2Latency!.Mean, percent: 3);
    }

    [Fact]
    public void A_supervisor_that_shuts_its_input_loses_what_an_MM1K_queue_does()
    {
        const double Load = 0.9;
        const int Places = 5;

        Outcome outcome = Run(Free, $"{Exponential} SupervisorQueue={Places - 1} Level1Rate=900Hz Duration=300s");

        AssertNear((1 - Load) * Math.Pow(Load, Places) / (1 - Math.Pow(Load, Places + 1)), outcome.Whole.LostShare, percent: 3);
    }

    [Fact]
    public void Periodic_triggers_never_wait_for_fixed_work()
    {
        Outcome outcome = Run(Free, "AlgorithmTime=1ms Arrivals=periodic Level1Rate=990Hz");

        AssertNear(Service, outcome.Level2Latency!.Mean, percent: 1e-6);
    }

    private static double WaitInMD1(double load) => load * Service / (2 * (1 - load));
}
