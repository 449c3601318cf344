using System.Numerics;

namespace SciTS.Dataflow.Engine;

/// <summary>
/// The simulated clock, and the jobs that wait for it. They resume by time, and in the order of their booking at equal times.
/// Nearly all are due within microseconds. Those go on a wheel of short slots, which costs the same however many wait.
/// </summary>
internal sealed class Scheduler
{
    private const int Slots = 1 << 14;
    private const double SlotsPerSecond = 1 << 23;
    private const double Horizon = (Slots - 2) / SlotsPerSecond;

    private readonly (Job? First, Job? Last)[] wheel = new (Job?, Job?)[Slots];
    private readonly ulong[] occupied = new ulong[Slots / 64];
    private readonly PriorityQueue<Job, (double Due, long Booking)> distant = new();
    private double firstDistant = double.PositiveInfinity;
    private long bookings;
    private int onWheel;

    public double Now { get; private set; }

    public void After(double delay, Job job) => At(Now + delay, job);

    public void At(double time, Job job)
    {
        job.Due = time;
        if (time - Now < Horizon)
        {
            PutOnWheel(job);
        }
        else
        {
            distant.Enqueue(job, (time, bookings++));
            firstDistant = Math.Min(firstDistant, time);
        }
    }

    public void RunUntil(double end, CancellationToken cancel)
    {
        while (TakeNext(end) is Job job)
        {
            cancel.ThrowIfCancellationRequested();
            Now = job.Due;
            job.Resume();
        }

        Now = end;
    }

    private static int SlotOf(double time) => (int)((long)(time * SlotsPerSecond) & (Slots - 1));

    private void PutOnWheel(Job job)
    {
        int index = SlotOf(job.Due);
        ref (Job? First, Job? Last) slot = ref wheel[index];
        onWheel++;
        if (slot.First is null)
        {
            occupied[index >> 6] |= 1UL << index;
            slot.First = slot.Last = job;
        }
        else if (job.Due >= slot.Last!.Due)
        {
            slot.Last.Next = job;
            slot.Last = job;
        }
        else if (job.Due < slot.First.Due)
        {
            (job.Next, slot.First) = (slot.First, job);
        }
        else
        {
            Job before = slot.First;
            while (before.Next!.Due <= job.Due)
            {
                before = before.Next;
            }

            (job.Next, before.Next) = (before.Next, job);
        }
    }

    private Job? TakeNext(double end)
    {
        if (onWheel > 0 && FirstOccupied() is int index && wheel[index].First is Job job && job.Due < firstDistant)
        {
            if (job.Due > end)
            {
                return null;
            }

            onWheel--;
            occupied[index >> 6] ^= (job.Next is null ? 1UL : 0) << index;
            (wheel[index].First, job.Next) = (job.Next, null);
            return job;
        }

        return firstDistant <= end ? TakeDistant() : null;
    }

    private Job TakeDistant()
    {
        Job job = distant.Dequeue();
        firstDistant = distant.TryPeek(out Job? next, out _) ? next.Due : double.PositiveInfinity;
        return job;
    }

    private int FirstOccupied()
    {
        int index = SlotOf(Now);
        ulong ahead = occupied[index >> 6] >> index;
        while (ahead == 0)
        {
            index = ((index | 63) + 1) & (Slots - 1);
            ahead = occupied[index >> 6];
        }

        return index + BitOperations.TrailingZeroCount(ahead);
    }
}
