using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>The components of a design, wired together on one clock.</summary>
internal sealed class Daq
{
    public Daq(Design design)
    {
        Design = design;
        var random = new RandomStream(design.Seed);
        Collisions = new Pool<Collision>(() => new Collision(this));
        Readout = new Readout(design, Scheduler);
        Level2 = new Level2(this, random.Split());
        Building = new Building(this, random.Split());
        LossAnalyser = new LossAnalyser(this);
        Trigger = new Trigger(this, random.Split());
        Stations = Readout.Stations.Concat(Level2.Stations).Concat(Building.Stations).ToLookup(station => station.Part);
        if (design.Jitter > 0)
        {
            VaryTimes(random.Split());
        }

        foreach (Slowdown slowdown in design.Slowdowns)
        {
            Scheduler.At(slowdown.From, new Callback(() => SetSlowness(slowdown.Part)));
            Scheduler.At(slowdown.Until, new Callback(() => SetSlowness(slowdown.Part)));
        }

        Trigger.Start();
    }

    public Design Design { get; }

    public Scheduler Scheduler { get; } = new();

    public Pool<Collision> Collisions { get; }

    public Trigger Trigger { get; }

    public Readout Readout { get; }

    public Level2 Level2 { get; }

    public Building Building { get; }

    public LossAnalyser LossAnalyser { get; }

    public ILookup<Part, Station> Stations { get; }

    private void VaryTimes(RandomStream random)
    {
        foreach (Station station in Stations.SelectMany(part => part))
        {
            station.Jitter = () => random.AroundOne(Design.Jitter);
        }
    }

    /// <summary>Where slowdowns overlap, the greatest counts.</summary>
    private void SetSlowness(Part part)
    {
        ILookup<int?, double> factors = Design.Slowdowns
            .Where(slow => slow.Part == part && slow.From <= Scheduler.Now && Scheduler.Now < slow.Until)
            .ToLookup(slow => slow.Node, slow => slow.Factor);
        double ofAll = factors[null].Append(1).Max();
        foreach (Station station in Stations[part])
        {
            station.Slowness = factors[station.Node].Append(ofAll).Max();
        }
    }
}
