using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>The ways in which the chain turns the trigger off.</summary>
public enum BackPressure
{
    XOff,
    Level2Full,
    BuffersFull,
}

/// <summary>The level-1 trigger. Collisions do not wait, so one that comes during back-pressure is lost.</summary>
internal sealed class Trigger(Daq daq, RandomStream random) : Job
{
    private readonly TriggerSpec spec = daq.Design.Trigger;

    public long Offered { get; private set; }

    /// <summary>By <see cref="BackPressure"/>.</summary>
    public long[] Lost { get; } = new long[Enum.GetValues<BackPressure>().Length];

    public void Start()
    {
        double gap = spec.Arrivals == Arrivals.Poisson ? random.Exponential(1 / spec.Rate) : 1 / spec.Rate;
        daq.Scheduler.After(gap, this);
    }

    public override void Resume()
    {
        Offered++;
        if (daq.Building.IsXOff)
        {
            Lose(BackPressure.XOff);
        }
        else if (daq.Readout.IsFull)
        {
            Lose(BackPressure.BuffersFull);
        }
        else if (daq.Level2.NextOpenSupervisor() is Supervisor supervisor)
        {
            daq.Collisions.Take().Begin(supervisor);
        }
        else
        {
            Lose(BackPressure.Level2Full);
        }

        Start();
    }

    private void Lose(BackPressure cause)
    {
        Lost[(int)cause]++;
        daq.LossAnalyser.NoteLoss(cause);
    }
}
