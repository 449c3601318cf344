using SciTS.Dataflow.Reports;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Tests;

public sealed class LockstepTests
{
    [Fact]
    public void A_design_that_fails_only_in_step_says_so_and_names_the_setting_with_which_it_holds()
    {
        Outcome outcome = Lockstep.Check(Run(Shipped("atlas-final"), "AlgorithmTime=8ms Duration=1s"));

        var text = new OutcomeText(outcome);
        Assert.False(outcome.IsSustained);
        Assert.StartsWith("atlas-final misses 100 kHz only because its fixed times fall into step.", text.Headline);
        Assert.Contains("(--set AlgorithmSpread=exponential), it holds 100 kHz.", text.Limit);
        Assert.Contains("\"set\": \"AlgorithmSpread=exponential\"", outcome.ToJson());
    }

    [Fact]
    public void A_task_that_always_just_misses_the_next_periodic_trigger_is_in_step_too()
    {
        Outcome outcome = Lockstep.Check(Run(Free, "Arrivals=periodic SupervisorTime=1.001ms SupervisorQueue=1"));

        AssertNear(500, outcome.Level1Hz, percent: 1);
        Assert.Equal("JitterPercent=50", outcome.OutOfStep?.Setting);
        // Half of the varied tasks end in time, so a trigger takes 1.5 periods on average.
        AssertNear(1_000 / 1.5, outcome.OutOfStep!.Outcome.Level1Hz, percent: 2);
        Assert.Contains("does not hold", new OutcomeText(outcome).Headline);
    }

    [Theory]
    [InlineData("Processors=2 ProcessorEvents=1", "")]
    [InlineData("Processors=8 ProcessorEvents=1 AlgorithmTime=400us", "")]
    [InlineData("Builders=1 BuilderEvents=1 BuilderOutstanding=1", "")]
    [InlineData("BufferedEvents=100", "")]
    [InlineData("", """<Slow Component="readout" Factor="12" From="0.3s" Until="0.4s"/>""")]
    public void A_real_shortage_is_not_blamed_on_fixed_times(string settings, string slow)
    {
        Outcome outcome = Run(Small(slow), settings);

        Assert.NotEqual(0, Lockstep.RunsToCheck(outcome));
        Assert.Null(Lockstep.Check(outcome).OutOfStep);
    }

    [Theory]
    [InlineData("")]
    [InlineData("AlgorithmTime=2.4ms RegionRequests=0")]
    public void A_design_that_holds_or_is_saturated_is_not_run_again(string settings) =>
        Assert.Equal(0, Lockstep.RunsToCheck(Run(Small(), settings)));

    [Fact]
    public void Jitter_keeps_the_mean_and_queues_as_Pollaczek_and_Khinchine_say()
    {
        const double Task = 500e-6, Busy = 0.5, RelativeVariance = 1.0 / 3;

        Load load = Run(Free, "SupervisorTime=500us JitterPercent=100 Duration=200s").Steady.LoadOf(Part.Supervisor)!;

        AssertNear(Busy, load.Busy, percent: 1);
        AssertNear(Busy / (1 - Busy) * Task * (1 + RelativeVariance) / 2, load.Wait, percent: 4);
    }
}
