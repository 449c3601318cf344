namespace SciTS.Gateway.Alarms;

/// <summary>
/// Tells how far a sensor has moved within a span of its own time. The slope between two samples would not do: it magnifies
/// noise, and hides a jump after a quiet hour. Only the extremes of each twentieth of the span are kept.
/// </summary>
internal sealed class ChangeWindow(long span, TimeProvider clock)
{
    private const int Slots = 20;

    private readonly List<(long Number, double Min, double Max)> slots = [];
    private double? held;
    private long lastTime;
    private long lastTimestamp;

    /// <summary>The change at this moment, given that no value has come since the last one.</summary>
    public double Change => ChangeAt(lastTime + SinceLastValue);

    private long SinceLastValue => (long)clock.GetElapsedTime(lastTimestamp).TotalMicroseconds;

    /// <summary>For when the sensor was unknown for a while, so that its next value is no jump.</summary>
    public void Forget()
    {
        slots.Clear();
        held = null;
    }

    /// <param name="time">Null for a value that merely still holds.</param>
    /// <returns>The change up to this value, or null if the value is no news.</returns>
    public double? Add(long? time, double value)
    {
        if (time is not long moment)
        {
            held ??= value;
            return null;
        }

        if (moment < lastTime)
        {
            FollowClockIfSetBack(moment);
            return null;
        }

        long number = SlotOf(moment);
        if (slots.Count == 0 || slots[^1].Number != number)
        {
            slots.RemoveAll(slot => slot.Number <= number - Slots);
            slots.Add((number, held ?? value, held ?? value));
        }

        slots[^1] = (number, Math.Min(slots[^1].Min, value), Math.Max(slots[^1].Max, value));
        (held, lastTime, lastTimestamp) = (value, moment, clock.GetTimestamp());
        return ChangeAt(moment);
    }

    private long SlotOf(long time) => time / (span / Slots);

    private void FollowClockIfSetBack(long time)
    {
        if (SinceLastValue > span)
        {
            Forget();
            lastTime = time;
        }
    }

    private double ChangeAt(long time)
    {
        double change = 0;
        foreach ((long number, double min, double max) in slots)
        {
            if (number > SlotOf(time) - Slots && held is double value)
            {
                change = Math.Max(change, Math.Max(value - min, max - value));
            }
        }

        return change;
    }
}
