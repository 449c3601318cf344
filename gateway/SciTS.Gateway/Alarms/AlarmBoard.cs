using System.Diagnostics;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Alarms;

/// <summary>
/// The alarms of all sensors. It sees values on their way into the spool, so an event is committed together with the value
/// that caused it, and history that is fetched later raises its alarms at its own times. The intake's lock guards it.
/// </summary>
internal sealed class AlarmBoard(Action<SensorEvent> spool, ThrottledLog log)
{
    private const int MostEndedKept = 20;

    private readonly Dictionary<long, SensorWatch> watches = [];
    private readonly Dictionary<(long Sensor, Condition Condition), Alarm> standing = [];
    private readonly Queue<Alarm> ended = [];
    private readonly Dictionary<long, long> lastSampleTimes = [];

    public int Count => standing.Count;

    /// <summary>Those that stand, and the last few that have ended.</summary>
    public Alarm[] All() => [.. standing.Values, .. ended];

    public AlarmLimits? LimitsOf(long sensor) => watches.GetValueOrDefault(sensor)?.Limits;

    /// <summary>
    /// Takes over an alarm that stood when the last run ended, so that it is neither raised again nor forgotten.
    /// </summary>
    public void Restore(Alarm alarm, SensorInfo sensor, SourceStatus? source)
    {
        standing[(alarm.Sensor, Alarm.ConditionOf(alarm.Text))] = alarm;
        WatchOf(sensor, source).Restore(alarm);
    }

    public void Watch(SensorInfo sensor, AlarmLimits limits, SourceStatus source)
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

        foreach (SensorEvent row in events.Where(row => row.Kind != EventKinds.Gap))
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
        long timestamp = Stopwatch.GetTimestamp();
        foreach (SensorWatch watch in watches.Values)
        {
            // A source that is up, and lacks nothing, has named all the sensors that it watches.
            if (watch is { Limits: null, Source: null or { Problem: null, FailedSensors: 0 } })
            {
                watch.Apply(AlarmLimits.None);
            }

            watch.CheckStaleness(timestamp);
        }
    }

    private SensorWatch WatchOf(SensorInfo sensor, SourceStatus? source) =>
        watches.GetValueOrDefault(sensor.Id) ?? (watches[sensor.Id] = new SensorWatch(sensor, source, Record));

    private void Record(SensorEvent change)
    {
        spool(change);
        (long, Condition) key = (change.Sensor, Alarm.ConditionOf(change.Text));
        string message = $"{watches[change.Sensor].Sensor.Name}: {change.Text}.";
        if (standing.Remove(key, out Alarm? over))
        {
            log.Info("alarms", message);
            ended.Enqueue(over with { Until = change.Time });
            if (ended.Count > MostEndedKept)
            {
                ended.Dequeue();
            }
        }
        else
        {
            log.Warning("alarms", message);
            standing[key] = new Alarm(change.Sensor, change.Time, change.Text);
        }
    }
}
