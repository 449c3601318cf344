using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>One event of the detector, from its level-1 trigger until it is rejected or built.</summary>
internal sealed class Collision(Daq daq) : Job
{
    private readonly Scheduler scheduler = daq.Scheduler;
    private readonly double latency = daq.Design.Network.Latency;
    private Step next;
    private Supervisor supervisor = null!;
    private Node node = null!;
    private double stageBegan;
    private bool isAccepted;

    private enum Step
    {
        AwaitProcessor,
        FetchRegion,
        RunAlgorithm,
        TellSupervisor,
        TellManager,
        RejectOrAwaitBuilder,
        FetchAll,
        TellBuilt,
        Finish,
    }

    public void Begin(Supervisor chosen)
    {
        (supervisor, stageBegan, next) = (chosen, scheduler.Now, Step.AwaitProcessor);
        daq.Readout.Buffered.Enter();
        daq.Level2.Events.Enter();
        scheduler.At(supervisor.Take(scheduler.Now), this);
    }

    /// <summary>Sends the event to the processor or builder that it waited for.</summary>
    public void Assign(Node free)
    {
        node = free;
        scheduler.After(latency, this);
    }

    public override void Resume()
    {
        switch (next++)
        {
            case Step.AwaitProcessor:
                supervisor.Dispatch(this);
                break;
            case Step.FetchRegion:
                daq.Level2.Fetcher.Collect(this, node);
                break;
            case Step.RunAlgorithm:
                scheduler.At(daq.Level2.RunAlgorithm(node) + latency, this);
                break;
            case Step.TellSupervisor:
                supervisor.Processors.Release(node);
                isAccepted = daq.Level2.Decide(scheduler.Now - stageBegan);
                scheduler.After(latency, this);
                break;
            case Step.TellManager:
                scheduler.At(daq.Building.HearDecision(isAccepted), this);
                break;
            case Step.RejectOrAwaitBuilder:
                RejectOrAwaitBuilder();
                break;
            case Step.FetchAll:
                daq.Building.Fetcher.Collect(this, node);
                break;
            case Step.TellBuilt:
                scheduler.After(latency, this);
                break;
            case Step.Finish:
                daq.Building.Finish(node, scheduler.Now - stageBegan);
                End();
                break;
        }
    }

    private void RejectOrAwaitBuilder()
    {
        daq.Building.Decisions.Leave();
        if (isAccepted)
        {
            stageBegan = scheduler.Now;
            daq.Building.Dispatch(this);
        }
        else
        {
            End();
        }
    }

    private void End()
    {
        daq.Readout.Clear();
        daq.Collisions.Return(this);
    }
}
