using System.Diagnostics;
using SciTS.Configuration.Text;
using SciTS.Gateway.Sources;
using static System.FormattableString;

namespace SciTS.Gateway.Alarms;

/// <summary>Decides when one sensor's alarms begin and end.</summary>
/// <param name="record">Gets each alarm and clear event.</param>
internal sealed class SensorWatch(SensorInfo sensor, SourceStatus? source, Action<SensorEvent> record)
{
    private readonly (bool Stands, long ChangedAt)[] conditions = new (bool, long)[3];

    /// <summary>
    /// Since when the gateway has known no good value, as a timestamp that a change of the clock does not move.
    /// </summary>
    private long? doubtSince = Stopwatch.GetTimestamp();
    private int outagesAtLastValue = -1;

    public SensorInfo Sensor { get; set; } = sensor;

    /// <summary>Null for a sensor with an alarm from an earlier run, until its source says whether it still has limits.</summary>
    public AlarmLimits? Limits { get; private set; }

    /// <summary>Null if it has left the config.</summary>
    public SourceStatus? Source { get; set; } = source;

    public void Restore(Alarm alarm) => conditions[(int)Alarm.ConditionOf(alarm.Text)] = (true, alarm.Since);

    public void Apply(AlarmLimits limits)
    {
        doubtSince = Limits is null ? Stopwatch.GetTimestamp() : doubtSince;
        Limits = limits;
        EndUnless(limits.Low is not null, Condition.Low);
        EndUnless(limits.High is not null, Condition.High);
        EndUnless(limits.StaleAfter is not null, Condition.Stale);

        void EndUnless(bool isWatched, Condition condition)
        {
            if (!isWatched && Stands(condition))
            {
                Change(condition, null, "ended: it is no longer watched");
            }
        }
    }

    /// <param name="time">The value's time, or null if that does not tell when it became news.</param>
    public void Observe(long? time, double value)
    {
        ObserveQuality(isGood: true);
        if (Limits is not (var low, var high, var hysteresis, _))
        {
            return;
        }

        if (Stands(Condition.Low) && value >= low + hysteresis)
        {
            Change(Condition.Low, time, $"ended at {Quantity(value)}");
        }

        if (Stands(Condition.High) && value <= high - hysteresis)
        {
            Change(Condition.High, time, $"ended at {Quantity(value)}");
        }

        if (value < low && !Stands(Condition.Low))
        {
            Change(Condition.Low, time, $"at {Quantity(value, low.Value)}, below {Quantity(low.Value, value)}");
        }

        if (value > high && !Stands(Condition.High))
        {
            Change(Condition.High, time, $"at {Quantity(value, high.Value)}, above {Quantity(high.Value, value)}");
        }
    }

    public void ObserveQuality(bool isGood)
    {
        outagesAtLastValue = Source?.Outages ?? 0;
        doubtSince = isGood ? null : doubtSince ?? Stopwatch.GetTimestamp();
        if (isGood && Stands(Condition.Stale))
        {
            Change(Condition.Stale, null, "ended: a good value has come");
        }
    }

    /// <summary>Servers send only changes, so a good value stays good for as long as its connection does.</summary>
    public void CheckStaleness(long timestamp)
    {
        if (Limits?.StaleAfter is not long patience || Source is null || Stands(Condition.Stale))
        {
            return;
        }

        bool wasHeard = outagesAtLastValue == Source.Outages;
        doubtSince ??= wasHeard ? null : timestamp;
        if (doubtSince is long since && Stopwatch.GetElapsedTime(since, timestamp) >= Micros.ToTimeSpan(patience))
        {
            string cause = wasHeard ? "its value is not good"
                : Source.Problem is null ? "the server gives no value"
                : "its source is down";
            Change(Condition.Stale, null, $"for {Spans.Format(patience)}: {cause}");
        }
    }

    private bool Stands(Condition condition) => conditions[(int)condition].Stands;

    /// <summary>Whatever the server's clock does, the events of a condition stay in order and out of the future.</summary>
    private void Change(Condition condition, long? time, string words)
    {
        ref (bool Stands, long ChangedAt) state = ref conditions[(int)condition];
        state = (!state.Stands, Math.Max(Math.Min(time ?? long.MaxValue, Micros.Now), state.ChangedAt + 1));
        string text = $"{condition.ToString().ToLowerInvariant()} {words}";
        record(new SensorEvent(state.ChangedAt, Sensor.Id, state.Stands ? EventKinds.Alarm : EventKinds.Clear, 0, text));
    }

    /// <summary>Six digits, or all of them if it would then look like <paramref name="unlike"/>.</summary>
    private string Quantity(double value, double unlike = double.NaN)
    {
        string brief = Invariant($"{value:G6}");
        return $"{(brief == Invariant($"{unlike:G6}") ? Invariant($"{value}") : brief)} {Sensor.Unit}".TrimEnd();
    }
}
