using System.Text;
using SciTS.Gateway.Logging;

namespace SciTS.OpcUa.Tests.Support;

/// <summary>An outlet that keeps all that it gets. Like the spool, it leaves out only a repeat of a sensor's last row.</summary>
internal sealed class Recorder : ISourceOutlet, IDisposable
{
    private readonly StringBuilder logged = new();
    private readonly TextWriter log;
    private readonly Dictionary<string, SensorInfo> catalog = [];
    private readonly Dictionary<long, List<(long Time, double Value)>> samples = [];
    private readonly List<SensorEvent> events = [];
    private readonly Dictionary<long, long> lastTimes = [];

    public Recorder()
    {
        log = TextWriter.Synchronized(new StringWriter(logged));
        Status = new SourceStatus("plant", new ThrottledLog(log));
    }

    public SourceStatus Status { get; }

    public long OwnSensor => 0;

    public long? HeardUntil { get; set; }

    /// <summary>Publishing waits for this, as it does on a full disk.</summary>
    public Task Room { get; set; } = Task.CompletedTask;

    /// <summary>After so many more calls, all is lost, as when the gateway is killed.</summary>
    public long CallsUntilCrash { get; set; } = long.MaxValue;

    public int LargestCall { get; private set; }

    /// <summary>False keeps only the counts, so that memory can be measured.</summary>
    public bool KeepsSamples { get; set; } = true;

    public string Log => Locked(log, logged.ToString);

    public SensorInfo[] Catalog =>
        Locked(events, () => catalog.Values.OrderBy(sensor => sensor.Name, StringComparer.Ordinal).ToArray());

    public SensorEvent[] Gaps => Locked(events, () => events.Where(row => row.Kind == EventKinds.Gap).ToArray());

    public (long Time, double Value)[] SamplesOf(string name) =>
        Locked(events, () => samples.GetValueOrDefault(IdOf(name), []).ToArray());

    public SensorEvent[] EventsOf(string name) => Locked(events, () => events.Where(row => row.Sensor == IdOf(name)).ToArray());

    public long? LastTimeOf(string name) => LastTimeOf(Locked(events, () => IdOf(name)));

    public long? LastTimeOf(long sensor) => Locked(events, () => lastTimes.TryGetValue(sensor, out long time) ? time : (long?)null);

    /// <summary>As if an earlier run had stored this sample.</summary>
    public void Remember(string name, long time, double value) => Add(time, SensorInfo.IdOf(name), value);

    public void Watch(SensorInfo sensor, Gateway.Alarms.Limits limits)
    {
    }

    public string? Announce(SensorInfo sensor) => Locked(events, () =>
    {
        if (catalog.TryGetValue(sensor.Name, out SensorInfo? holder) && holder.Source != sensor.Source)
        {
            return $"{holder.Source} has that name.";
        }

        catalog[sensor.Name] = sensor;
        return null;
    });

    public async ValueTask PublishAsync(SampleBatch samples, IReadOnlyList<SensorEvent> events, long? heardUntil)
    {
        await Room;
        lock (this.events)
        {
            if (CallsUntilCrash-- <= 0)
            {
                return;
            }

            for (int i = 0; i < samples.Count; i++)
            {
                Add(samples.Times[i], samples.Sensors[i], samples.Values[i]);
            }

            foreach (SensorEvent row in events.Where(IsNew))
            {
                this.events.Add(row);
                if (row.Kind != EventKinds.Gap)
                {
                    lastTimes[row.Sensor] = row.Time;
                }
            }

            Status.Count(SourceCounter.Received, samples.Count + events.Count);
            LargestCall = Math.Max(LargestCall, samples.Count + events.Count);
            HeardUntil = heardUntil ?? HeardUntil;
        }
    }

    public void Dispose() => log.Dispose();

    private static T Locked<T>(object gate, Func<T> read)
    {
        lock (gate)
        {
            return read();
        }
    }

    private bool IsNew(SensorEvent row) => row != events.FindLast(old => old.Sensor == row.Sensor && old.Kind == row.Kind);

    private long IdOf(string name) => catalog.GetValueOrDefault(name)?.Id ?? SensorInfo.IdOf(name);

    private void Add(long time, long sensor, double value)
    {
        lastTimes[sensor] = time;
        List<(long, double)> series = samples.TryGetValue(sensor, out var known) ? known : samples[sensor] = [];
        if (KeepsSamples && (series is [] || series[^1] != (time, value)))
        {
            series.Add((time, value));
        }
    }
}
