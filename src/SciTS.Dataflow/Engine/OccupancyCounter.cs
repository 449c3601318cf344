namespace SciTS.Dataflow.Engine;

/// <summary>Counts the events in one stage of the chain.</summary>
internal sealed class OccupancyCounter(Scheduler scheduler)
{
    private double area;
    private double changedAt;

    public long Entered { get; private set; }

    public long Left { get; private set; }

    public long Level => Entered - Left;

    public void Enter()
    {
        Integrate();
        Entered++;
    }

    public void Leave(int count = 1)
    {
        Integrate();
        Left += count;
    }

    public Flow Read()
    {
        Integrate();
        return new Flow(Entered, Left, area);
    }

    private void Integrate()
    {
        area += Level * (scheduler.Now - changedAt);
        changedAt = scheduler.Now;
    }
}

/// <param name="Area">The level, integrated over time.</param>
internal readonly record struct Flow(long Entered, long Left, double Area)
{
    public long Level => Entered - Left;

    public Flow Since(Flow earlier) => new(Entered - earlier.Entered, Left - earlier.Left, Area - earlier.Area);
}
