using SciTS.Configuration.Text;
using static System.FormattableString;

namespace SciTS.Gateway.Alarms;

/// <summary>Decides when one sensor's alarms begin and end.</summary>
/// <param name="record">Gets each beginning and end.</param>
internal sealed class SensorWatch(SensorInfo sensor, IWatchedSource? source, Action<AlarmChange> record, TimeProvider clock)
{
    private readonly (bool Stands, long ChangedAt)[] conditions = new (bool, long)[3];

    /// <summary>
    /// Since when the gateway has known no good value, as a timestamp that a change of the clock does not move.
    /// </summary>
    private long? doubtSince = clock.GetTimestamp();
    private int outagesAtLastValue = -1;

    public SensorInfo Sensor { get; set; } = sensor;

    /// <summary>Null for a sensor with an alarm from an earlier run, until its source says whether it still has limits.</summary>
    public AlarmLimits? Limits { get; private set; }

    /// <summary>Null if it has left the config.</summary>
    public IWatchedSource? Source { get; set; } = source;

    public void Restore(Alarm alarm) => conditions[(int)alarm.Condition] = (true, alarm.Since);

    public void Apply(AlarmLimits limits)
    {
        if (Limits is null)
        {
            doubtSince = clock.GetTimestamp();
        }

        Limits = limits;
        EndUnless(limits.Low is not null, AlarmCondition.Low);
        EndUnless(limits.High is not null, AlarmCondition.High);
        EndUnless(limits.StaleAfter is not null, AlarmCondition.Stale);

        void EndUnless(bool isWatched, AlarmCondition condition)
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

        if (Stands(AlarmCondition.Low) && value >= low + hysteresis)
        {
            Change(AlarmCondition.Low, time, $"ended at {Quantity(value)}");
        }

        if (Stands(AlarmCondition.High) && value <= high - hysteresis)
        {
            Change(AlarmCondition.High, time, $"ended at {Quantity(value)}");
        }

        if (value < low && !Stands(AlarmCondition.Low))
        {
            Change(AlarmCondition.Low, time, $"at {Quantity(value, low.Value)}, below {Quantity(low.Value, value)}");
        }

        if (value > high && !Stands(AlarmCondition.High))
        {
            Change(AlarmCondition.High, time, $"at {Quantity(value, high.Value)}, above {Quantity(high.Value, value)}");
        }
    }

    public void ObserveQuality(bool isGood)
    {
        outagesAtLastValue = Source?.Outages ?? 0;
        doubtSince = isGood ? null : doubtSince ?? clock.GetTimestamp();
        if (isGood && Stands(AlarmCondition.Stale))
        {
            Change(AlarmCondition.Stale, null, "ended: a good value has come");
        }
    }

    /// <summary>Servers send only changes, so a good value stays good for as long as its connection does.</summary>
    public void CheckStaleness(long timestamp)
    {
        if (Limits?.StaleAfter is not long patience || Source is null || Stands(AlarmCondition.Stale))
        {
            return;
        }

        bool wasHeard = outagesAtLastValue == Source.Outages;
        if (!wasHeard)
        {
            doubtSince ??= timestamp;
        }

        if (doubtSince is long since && clock.GetElapsedTime(since, timestamp) >= Micros.ToTimeSpan(patience))
        {
            string cause = wasHeard ? "its value is not good"
                : Source.IsUp ? "the server gives no value"
                : "its source is down";
            Change(AlarmCondition.Stale, null, $"for {Spans.Format(patience)}: {cause}");
        }
    }

    private bool Stands(AlarmCondition condition) => conditions[(int)condition].Stands;

    /// <summary>Whatever the server's clock does, the events of a condition stay in order and out of the future.</summary>
    private void Change(AlarmCondition condition, long? time, string words)
    {
        ref (bool Stands, long ChangedAt) state = ref conditions[(int)condition];
        state = (!state.Stands, Math.Max(Math.Min(time ?? long.MaxValue, clock.Now()), state.ChangedAt + 1));
        record(new AlarmChange(state.ChangedAt, Sensor.Id, condition, Begins: state.Stands, words));
    }

    /// <summary>Six digits, or all of them if it would then look like <paramref name="unlike"/>.</summary>
    private string Quantity(double value, double unlike = double.NaN)
    {
        string brief = Invariant($"{value:G6}");
        return $"{(brief == Invariant($"{unlike:G6}") ? Invariant($"{value}") : brief)} {Sensor.Unit}".TrimEnd();
    }
}
