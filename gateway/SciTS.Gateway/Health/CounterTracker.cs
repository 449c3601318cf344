using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Health;

/// <summary>Follows a counter that is looked at every second, also through its resets.</summary>
internal sealed class CounterTracker
{
    public const long Memory = 5 * Micros.Minute;

    /// <summary>Loss comes in bursts, and a verdict that flickers is not read.</summary>
    private const long Ongoing = 10 * Micros.Second;

    private const long ShortestHold = 3 * Micros.Second;
    private const long LongestHold = 30 * Micros.Second;

    private readonly Queue<(long Time, double Amount)> rises = [];
    private TimedValue? last;
    private long lastRise;
    private long rateHoldsUntil;
    private long now;

    /// <summary>The time between two readings. Until the next, nothing says that a rise has stopped.</summary>
    public long Pace { get; set; }

    public double Total => last?.Value ?? 0;

    /// <summary>Per second. Null until a second sample has come, or should have.</summary>
    public double? Rate { get; private set; }

    /// <summary>The rise within <see cref="Memory"/>.</summary>
    public double Recent => rises.Sum(rise => rise.Amount);

    public bool IsRising => rises.Count > 0 && now - lastRise <= Math.Max(Ongoing, Pace + ShortestHold);

    /// <summary>What its rises mean, if it counts lost data.</summary>
    public Level AsLoss => IsRising ? Level.Losing : rises.Count > 0 ? Level.Lost : Level.Good;

    /// <param name="reading">The counter's latest sample, by its own clock. Null while there is none to trust.</param>
    public CounterTracker Observe(long time, TimedValue? reading)
    {
        now = time;
        if (reading is TimedValue next && last is TimedValue before && next != before)
        {
            Advance(next.Value >= before.Value ? next.Value - before.Value : next.Value, next.Time - before.Time);
        }
        else if (last is null)
        {
            rateHoldsUntil = now + Math.Max(ShortestHold, 2 * Pace);
        }
        else if (now > rateHoldsUntil)
        {
            // A counter that stands still may send nothing.
            Rate = 0;
        }

        last = reading ?? last;
        while (rises.TryPeek(out var oldest) && now - oldest.Time > Math.Max(Memory, 2 * Pace))
        {
            rises.Dequeue();
        }

        return this;
    }

    private void Advance(double amount, long span)
    {
        span = span > 0 ? span : Micros.Second;
        Rate = amount * Micros.Second / span;
        rateHoldsUntil = now + Math.Max(Math.Clamp(2 * span, ShortestHold, LongestHold), 2 * Pace);
        if (amount > 0)
        {
            lastRise = now;
            rises.Enqueue((now, amount));
        }
    }
}
