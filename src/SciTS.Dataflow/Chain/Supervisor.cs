using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>
/// Hands events to its own share of the processors. When they are all busy, it starts no more collections of regions;
/// when its queue is full too, it shuts its level-1 input.
/// </summary>
internal sealed class Supervisor(Level2Spec spec, Station cpu, Dispatcher processors)
{
    private int unread;

    public Station Cpu => cpu;

    public Dispatcher Processors => processors;

    public bool IsOpen => unread + processors.Waiting < spec.SupervisorQueue;

    /// <returns>When the event is ready for <see cref="Dispatch"/>.</returns>
    public double Take(double now)
    {
        unread++;
        return cpu.Book(now, spec.SupervisorTime).End;
    }

    public void Dispatch(Collision collision)
    {
        unread--;
        processors.Dispatch(collision);
    }
}
