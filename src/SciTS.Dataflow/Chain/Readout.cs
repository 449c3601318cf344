using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>The sources of data, whose buffers hold each event from its trigger until they have handled its clear.</summary>
internal sealed class Readout
{
    private readonly Design design;
    private readonly Scheduler scheduler;
    private readonly Pool<ClearMessage> messages;
    private int gathered;

    public Readout(Design design, Scheduler scheduler)
    {
        (this.design, this.scheduler) = (design, scheduler);
        Cpus = Station.Many(Part.Readout, design.Readout.Sources);
        Links = Station.Many(Part.ReadoutLink, design.Readout.Sources, design.Readout.Links);
        (Buffered, Clears) = (new OccupancyCounter(scheduler), new OccupancyCounter(scheduler));
        messages = new Pool<ClearMessage>(() => new ClearMessage(this));
    }

    public Station[] Cpus { get; }

    public Station[] Links { get; }

    public IEnumerable<Station> Stations => Cpus.Concat(Links);

    /// <summary>The events in the fullest buffer.</summary>
    public OccupancyCounter Buffered { get; }

    /// <summary>The groups of clears that some source has yet to handle.</summary>
    public OccupancyCounter Clears { get; }

    public bool IsFull => Buffered.Level >= design.Readout.BufferedEvents;

    /// <summary>Adds one event to the group that the manager broadcasts when it is full.</summary>
    public void Clear()
    {
        gathered++;
        if (gathered == design.Manager.ClearGroup)
        {
            gathered = 0;
            Clears.Enter();
            scheduler.After(design.Network.Latency, messages.Take());
        }
    }

    /// <returns>When the last source has handled the group.</returns>
    private double Broadcast()
    {
        double last = scheduler.Now;
        foreach (Station cpu in Cpus)
        {
            last = Math.Max(last, cpu.Book(scheduler.Now, design.Manager.ClearGroup * design.Readout.ClearTime).End);
        }

        return last;
    }

    private sealed class ClearMessage(Readout readout) : Job
    {
        private bool hasArrived;

        public override void Resume()
        {
            hasArrived = !hasArrived;
            if (hasArrived)
            {
                readout.scheduler.At(readout.Broadcast(), this);
            }
            else
            {
                readout.Clears.Leave();
                readout.Buffered.Leave(readout.design.Manager.ClearGroup);
                readout.messages.Return(this);
            }
        }
    }
}
