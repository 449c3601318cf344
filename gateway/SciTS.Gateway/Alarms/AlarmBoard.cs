using Microsoft.Extensions.Logging;

namespace SciTS.Gateway.Alarms;

/// <summary>
/// The alarms of all sensors. It sees values on their way into the spool, so a change is committed together with the value
/// that caused it, and history that is fetched later raises its alarms at its own times. The intake's lock guards it.
/// </summary>
internal sealed class AlarmBoard(Action<AlarmChange> spool, ILogger log, TimeProvider clock)
{
    private const int MostEndedKept = 20;

    private readonly Dictionary<long, SensorWatch> watches = [];
    private readonly Dictionary<(long Sensor, AlarmCondition Condition), Alarm> standing = [];
    private readonly Queue<Alarm> ended = [];
    private readonly Dictionary<long, long> lastSampleTimes = [];

    public int Count => standing.Count;

    /// <summary>Those that stand, and the last few that have ended.</summary>
    public Alarm[] All() => [.. standing.Values, .. ended];

    public AlarmLimits? LimitsOf(long sensor) => watches.GetValueOrDefault(sensor)?.Limits;

    /// <summary>
    /// Takes over an alarm that stood when the last run ended, so that it is neither raised again nor forgotten.
    /// </summary>
    public void Restore(Alarm alarm, SensorInfo sensor, IWatchedSource? source)
    {
        standing[(alarm.Sensor, alarm.Condition)] = alarm;
        WatchOf(sensor, source).Restore(alarm);
    }

    public void Watch(SensorInfo sensor, AlarmLimits limits, IWatchedSource source)
    {
        if (limits != AlarmLimits.None || watches.ContainsKey(sensor.Id))
        {
            SensorWatch watch = WatchOf(sensor, source);
            (watch.Sensor, watch.Source) = (sensor, source);
            watch.Apply(limits);
        }
    }

    /// <inheritdoc cref="SensorWatch.Observe"/>
    public void Observe(long sensor, long? time, double value)
    {
        if (watches.TryGetValue(sensor, out SensorWatch? watch))
        {
            watch.Observe(time, value);
        }
    }

    /// <param name="samples">Those that came with the events, and were observed already. Only times tell which came last.</param>
    public void Observe(IReadOnlyList<SensorEvent> events, SampleBatch samples)
    {
        if (events.Count == 0 || watches.Count == 0)
        {
            return;
        }

        lastSampleTimes.Clear();
        for (int i = 0; i < samples.Count; i++)
        {
            lastSampleTimes[samples.Sensors[i]] = samples.Times[i];
        }

        foreach (SensorEvent row in events)
        {
            if (row.Time >= lastSampleTimes.GetValueOrDefault(row.Sensor)
                && watches.TryGetValue(row.Sensor, out SensorWatch? watch))
            {
                watch.ObserveQuality(isGood: row.Kind is not (EventKinds.Bad or EventKinds.Uncertain or EventKinds.NotFinite));
            }
        }
    }

    /// <summary>Does what the passing of time calls for.</summary>
    public void Review()
    {
        long timestamp = clock.GetTimestamp();
        foreach (SensorWatch watch in watches.Values)
        {
            // A source that is up, and lacks nothing, has named all the sensors that it watches.
            if (watch is { Limits: null, Source: null or { IsUp: true, FailedSensors: 0 } })
            {
                watch.Apply(AlarmLimits.None);
            }

            watch.CheckStaleness(timestamp);
        }
    }

    private SensorWatch WatchOf(SensorInfo sensor, IWatchedSource? source)
    {
        if (!watches.TryGetValue(sensor.Id, out SensorWatch? watch))
        {
            watch = new SensorWatch(sensor, source, Record, clock);
            watches[sensor.Id] = watch;
        }

        return watch;
    }

    private void Record(AlarmChange change)
    {
        spool(change);
        LogLevel level = change.Begins ? LogLevel.Warning : LogLevel.Information;
        log.Log(level, "{Sensor}: {Change}.", watches[change.Sensor].Sensor.Name, change.Text);
        if (change.Begins)
        {
            standing[(change.Sensor, change.Condition)] = new Alarm(change.Sensor, change.Condition, change.Time, change.Text);
        }
        else if (standing.Remove((change.Sensor, change.Condition), out Alarm? over))
        {
            ended.Enqueue(over with { Until = change.Time });
            if (ended.Count > MostEndedKept)
            {
                ended.Dequeue();
            }
        }
    }
}
