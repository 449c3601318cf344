using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow;

/// <summary>Runs a design from empty, and judges it.</summary>
public static class Simulation
{
    /// <summary>The share of the triggers that a design may lose and still hold its rate.</summary>
    private const double TolerableLoss = 0.001;

    private const double Saturated = 0.98;

    /// <param name="sampled">Called after each of the design's samples.</param>
    public static Outcome Run(Design design, Action? sampled = null, CancellationToken cancel = default)
    {
        var daq = new Daq(design);
        Reading first = new(daq), warm = first, middle = first, last = first;
        int warmUp = design.Samples / 5;
        List<Period> samples = [];
        while (samples.Count < design.Samples)
        {
            daq.Agenda.RunUntil(design.Duration * (samples.Count + 1) / design.Samples, cancel);
            var reading = new Reading(daq);
            samples.Add(reading.Since(last));
            last = reading;
            if (samples.Count == warmUp)
            {
                warm = reading;
                daq.Level2.Times.Reset();
                daq.Building.Times.Reset();
            }

            middle = samples.Count == (warmUp + design.Samples) / 2 ? reading : middle;
            sampled?.Invoke();
        }

        return Judge(daq, samples, last.Since(warm), last.Since(first), last.GrowthSince(warm, middle));
    }

    private static Outcome Judge(Daq daq, List<Period> samples, Period steady, Period whole, Growth? growth)
    {
        if (growth is not null)
        {
            daq.Inquest.Look(growth.Ending);
        }

        bool isSustained = growth is null && whole.LostShare <= TolerableLoss;
        Load busiest = steady.Loads.MaxBy(load => load.Busy)!;
        Part bottleneck = isSustained || busiest.Busy >= Saturated ? busiest.Part : daq.Inquest.Culprit;

        // Nodes differ only where the design slows them. Otherwise the worst is the worst by chance.
        int? worst = daq.Inquest.WorstNodeOf(bottleneck);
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
