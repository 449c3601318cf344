using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow;

/// <summary>Runs a design from empty, and judges it.</summary>
public static class Simulation
{
    /// <summary>The share of the triggers that a design may lose and still hold its rate.</summary>
    private const double TolerableLoss = 0.001;

    internal const double Saturated = 0.98;

    /// <param name="sampled">Called after each of the design's samples.</param>
    public static Outcome Run(Design design, Action? sampled = null, CancellationToken cancel = default)
    {
        var daq = new Daq(design);
        CounterSnapshot first = new(daq), warm = first, middle = first, last = first;
        int warmUp = design.Samples / 5;
        List<PeriodMeans> samples = [];
        while (samples.Count < design.Samples)
        {
            daq.Scheduler.RunUntil(design.Duration * (samples.Count + 1) / design.Samples, cancel);
            var snapshot = new CounterSnapshot(daq);
            samples.Add(snapshot.Since(last));
            last = snapshot;
            if (samples.Count == warmUp)
            {
                warm = snapshot;
                daq.Level2.Times.Reset();
                daq.Building.Times.Reset();
            }

            if (samples.Count == (warmUp + design.Samples) / 2)
            {
                middle = snapshot;
            }

            sampled?.Invoke();
        }

        return Judge(daq, samples, last.Since(warm), last.Since(first), last.GrowthSince(warm, middle));
    }

    private static Outcome Judge(Daq daq, List<PeriodMeans> samples, PeriodMeans steady, PeriodMeans whole, Growth? growth)
    {
        if (growth is not null)
        {
            daq.LossAnalyser.Look(growth.StoppedBy);
        }

        bool isSustained = growth is null && whole.LostShare <= TolerableLoss;
        Load busiest = steady.Loads.MaxBy(load => load.Busy)!;
        Part bottleneck = isSustained || busiest.Busy >= Saturated ? busiest.Part : daq.LossAnalyser.Culprit;

        // Nodes differ only where the design slows them. Otherwise the worst is the worst by chance.
        int? worst = daq.LossAnalyser.WorstNodeOf(bottleneck);
        bool isSingledOut = !isSustained && bottleneck.NeedsEveryNode()
            && daq.Design.Slowdowns.Any(slow => slow.Part == bottleneck && slow.Node == worst);
        return new Outcome(
            daq.Design,
            samples,
            steady,
            whole,
            steady.Level1Hz * (growth?.Passed ?? 1),
            isSustained,
            QueuesGrow: growth is not null,
            bottleneck,
            isSingledOut ? worst : null,
            daq.Level2.Times.Read(),
            daq.Building.Times.Read());
    }
}
