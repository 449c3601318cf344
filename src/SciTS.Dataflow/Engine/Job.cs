namespace SciTS.Dataflow.Engine;

/// <summary>
/// Something that goes on at a later simulated time. It is its own entry in the scheduler, so waiting allocates nothing.
/// </summary>
internal abstract class Job
{
    public double Due { get; set; }

    /// <summary>The job after this one in the scheduler's slot.</summary>
    public Job? Next { get; set; }

    public abstract void Resume();
}

/// <summary>For what happens too seldom to need a class of its own.</summary>
internal sealed class Callback(Action action) : Job
{
    public override void Resume() => action();
}
