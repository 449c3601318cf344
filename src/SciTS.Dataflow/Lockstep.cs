using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow;

/// <summary>
/// Tasks of exactly equal length can fall into step, so that work moves in waves and components take turns to idle.
/// Otherwise, varying the lengths around the same means only lengthens queues. So if it raises the rate, they were in step.
/// </summary>
public static class Lockstep
{
    private const int JitterPercent = 50;

    /// <summary>The least gain in rate that counts, as a share.</summary>
    private const double NotableGain = 0.05;

    /// <summary>The same for a gain that makes the design hold.</summary>
    private const double DecisiveGain = 0.005;

    /// <summary>How many more runs <see cref="Check"/> may need. None, unless the design fails with time to spare.</summary>
    public static int RunsToCheck(Outcome outcome) => VariantsOf(outcome).Count();

    /// <summary>Runs the design again with varied times, and adds the best such run to the outcome if it did better.</summary>
    public static Outcome Check(Outcome outcome, Action? sampled = null, CancellationToken cancel = default)
    {
        VariedRun? best = null;
        foreach ((string setting, Design design) in VariantsOf(outcome))
        {
            Outcome varied = Simulation.Run(design, sampled, cancel);
            if (!DidBetter(varied, outcome))
            {
                continue;
            }

            if (varied.IsSustained)
            {
                return outcome with { OutOfStep = new VariedRun(setting, varied) };
            }

            if (best is null || varied.Level1Hz > best.Outcome.Level1Hz)
            {
                best = new VariedRun(setting, varied);
            }
        }

        return outcome with { OutOfStep = best };
    }

    /// <summary>The algorithm alone comes first, because varying the short tasks too has a cost in queueing.</summary>
    private static IEnumerable<(string Setting, Design Design)> VariantsOf(Outcome outcome)
    {
        if (outcome.IsSustained || outcome.Steady.Loads.Any(load => load.Busy >= Simulation.Saturated))
        {
            yield break;
        }

        Design design = outcome.Design;
        if (design.Level2 is { AlgorithmTime: > 0, AlgorithmSpread: Spread.Fixed })
        {
            Level2Spec level2 = design.Level2 with { AlgorithmSpread = Spread.Exponential };
            yield return ("AlgorithmSpread=exponential", design with { Level2 = level2 });
        }

        if (design.Jitter < JitterPercent / 100.0)
        {
            yield return ($"JitterPercent={JitterPercent}", design with { Jitter = JitterPercent / 100.0 });
        }
    }

    private static bool DidBetter(Outcome varied, Outcome exact)
    {
        double triggers = exact.Level1Hz * (exact.Steady.End - exact.Steady.Start);
        // Accepted events are the fewer, so where they set the rate, it is less certain.
        bool isSetByBuilding = exact.Whole.Lost[BackPressure.XOff] > exact.Whole.LostShare / 2;
        double chance = 3 / Math.Sqrt(triggers * (isSetByBuilding ? exact.Design.Level2.Acceptance : 1));
        double gain = (varied.Level1Hz / exact.Level1Hz) - 1;
        return gain > chance + (varied.IsSustained ? DecisiveGain : NotableGain);
    }
}
