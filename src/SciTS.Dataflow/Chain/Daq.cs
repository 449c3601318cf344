using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>The components of a design, wired together on one clock.</summary>
internal sealed class Daq
{
    public Daq(Design design)
    {
        Design = design;
        var dice = new Dice(design.Seed);
        Collisions = new Pool<Collision>(() => new Collision(this));
        Readout = new Readout(design, Agenda);
        Level2 = new Level2(this, dice.Split());
        Building = new Building(this, dice.Split());
        Inquest = new Inquest(this);
        Trigger = new Trigger(this, dice.Split());
        Stations = Readout.Stations.Concat(Level2.Stations).Concat(Building.Stations).ToLookup(station => station.Part);
        foreach (Slowdown slowdown in design.Slowdowns)
        {
            Agenda.At(slowdown.From, new Callback(() => SetSlowness(slowdown.Part)));
            Agenda.At(slowdown.Until, new Callback(() => SetSlowness(slowdown.Part)));
        }

        Trigger.Start();
    }

    public Design Design { get; }

    public Agenda Agenda { get; } = new();

    public Pool<Collision> Collisions { get; }

    public Trigger Trigger { get; }

    public Readout Readout { get; }

    public Level2 Level2 { get; }

    public Building Building { get; }

    public Inquest Inquest { get; }

    public ILookup<Part, Station> Stations { get; }

    /// <summary>Where slowdowns overlap, the greatest counts.</summary>
    private void SetSlowness(Part part)
    {
        ILookup<int?, double> factors = Design.Slowdowns
            .Where(slow => slow.Part == part && slow.From <= Agenda.Now && Agenda.Now < slow.Until)
            .ToLookup(slow => slow.Node, slow => slow.Factor);
        double ofAll = factors[null].Append(1).Max();
        foreach (Station station in Stations[part])
        {
            station.Slowness = factors[station.Node].Append(ofAll).Max();
        }
    }
}
