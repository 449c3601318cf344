using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>The dataflow manager, and the builders to which it assigns accepted events.</summary>
internal sealed class Building
{
    private readonly Scheduler scheduler;
    private readonly ManagerSpec spec;
    private readonly Station manager = new(Part.Manager, 1);
    private readonly Dispatcher builders;

    public Building(Daq daq, RandomStream random)
    {
        (scheduler, spec) = (daq.Scheduler, daq.Design.Manager);
        BuildingSpec farm = daq.Design.Building;
        Station[] cpus = Station.Many(Part.Builder, farm.Builders);
        Station[] links = Station.Many(Part.BuilderLink, farm.Builders);
        builders = new Dispatcher([.. cpus.Zip(links, (cpu, link) => new Node(cpu, link))], farm.Fetch.Events);
        Stations = [manager, .. links, .. cpus];
        Fetcher = Fetcher.ForWholeEvents(daq, random);
        (Decisions, Events) = (new OccupancyCounter(scheduler), new OccupancyCounter(scheduler));
    }

    public Station[] Stations { get; }

    public Fetcher Fetcher { get; }

    /// <summary>Those that the manager has yet to handle.</summary>
    public OccupancyCounter Decisions { get; }

    /// <summary>Accepted, and not yet built.</summary>
    public OccupancyCounter Events { get; }

    public DurationHistogram Times { get; } = new();

    public bool IsXOff { get; private set; }

    /// <returns>When the manager has handled it.</returns>
    public double HearDecision(bool isAccepted)
    {
        Decisions.Enter();
        return manager.Book(scheduler.Now, spec.DecisionTime + (isAccepted ? spec.AssignTime : 0)).End;
    }

    public void Dispatch(Collision collision)
    {
        Events.Enter();
        builders.Dispatch(collision);
        IsXOff |= builders.Waiting >= spec.XOff;
    }

    public void Finish(Node builder, double timeTaken)
    {
        Events.Leave();
        Times.Record(timeTaken);
        builders.Release(builder);
        IsXOff &= builders.Waiting > spec.XOn;
    }
}
