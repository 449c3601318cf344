using System.Diagnostics;
using System.Globalization;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Intake;

/// <summary>Gathers what all sources publish, leaves out repeats, adds alarms, and commits it to the spool in groups.</summary>
internal sealed class SampleIntake : IDisposable
{
    /// <summary>In memory and not yet spooled. Past this, sources wait.</summary>
    private const long MostBytesHeld = 24_000_000;
    private const int SampleBytes = 24;
    private const int EventBytes = 100;

    private static readonly TimeSpan CommitInterval = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan CheckpointInterval = TimeSpan.FromSeconds(10);

    private readonly SpoolWriter writer;
    private readonly ThrottledLog log;
    private readonly LastSeen lastSeen;
    private readonly AlarmBoard alarms;
    private readonly Dictionary<string, long> heardUntil;
    private readonly SpoolRows arriving = new();
    private readonly HashSet<string> heardFrom = [];
    private readonly SpoolCommit commit = new();
    private int spooledRevision;
    private long bytesArriving;
    private long bytesInCommit;

    public SampleIntake(SpoolWriter writer, ThrottledLog log)
    {
        this.writer = writer;
        this.log = log;
        (List<SensorInfo> sensors, heardUntil, lastSeen) = writer.Restore();
        Catalog = new SensorCatalog(sensors);
        spooledRevision = Catalog.Revision;
        alarms = new AlarmBoard(Add, log);
    }

    public SensorCatalog Catalog { get; }

    /// <summary>Why the last commit failed, or null.</summary>
    public string? Problem { get; private set; }

    public long? HeardUntil(string source)
    {
        lock (arriving)
        {
            return heardUntil.TryGetValue(source, out long time) ? time : null;
        }
    }

    public long? LastTimeOf(long sensor)
    {
        lock (arriving)
        {
            return lastSeen.TimeOf(sensor);
        }
    }

    public TimedValue? LastSampleOf(long sensor)
    {
        lock (arriving)
        {
            return lastSeen.SampleOf(sensor);
        }
    }

    /// <summary>Lends the board, which must not be kept.</summary>
    public T WithAlarms<T>(Func<AlarmBoard, T> read)
    {
        lock (arriving)
        {
            return read(alarms);
        }
    }

    public void Watch(SensorInfo sensor, AlarmLimits limits, SourceStatus source)
    {
        lock (arriving)
        {
            alarms.Watch(sensor, limits, source);
        }
    }

    /// <summary>Takes over the last run's alarms. Call it before the sources start.</summary>
    public void RestoreAlarms(IEnumerable<SourceStatus> sources)
    {
        Dictionary<string, SourceStatus> byName = sources.ToDictionary(source => source.Name);
        foreach (Alarm alarm in writer.RestoreAlarms())
        {
            SensorInfo sensor = Catalog.Find(alarm.Sensor) ?? new SensorInfo(alarm.Sensor, $"{alarm.Sensor}", Source: "");
            alarms.Restore(alarm, sensor, byName.GetValueOrDefault(sensor.Source));
        }
    }

    public async ValueTask PublishAsync(SourceStatus source, SampleBatch samples, IReadOnlyList<SensorEvent> events, long? heard)
    {
        while (Volatile.Read(ref bytesArriving) + Volatile.Read(ref bytesInCommit) > MostBytesHeld)
        {
            await Task.Delay(CommitInterval / 10);
        }

        lock (arriving)
        {
            int before = arriving.Samples.Count + arriving.Events.Count;
            Take(samples, source);
            alarms.Observe(events, samples);
            foreach (SensorEvent row in events)
            {
                Take(row, source);
            }

            source.Count(SourceCounter.Received, arriving.Samples.Count + arriving.Events.Count - before);
            if (heard is long time)
            {
                heardUntil[source.Name] = time;
                heardFrom.Add(source.Name);
            }
        }
    }

    /// <summary>Commits until <paramref name="stop"/>, and then once more.</summary>
    public async Task RunAsync(CancellationToken stop)
    {
        long lastCheckpoint = Stopwatch.GetTimestamp();
        for (bool isLast = false; !isLast;)
        {
            await Task.Delay(CommitInterval, stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            isLast = stop.IsCancellationRequested;
            bool checkpoint = isLast || Problem is not null || writer.Bytes > writer.Capacity || Stopwatch.GetElapsedTime(lastCheckpoint) > CheckpointInterval;
            Commit(checkpoint);
            lastCheckpoint = checkpoint ? Stopwatch.GetTimestamp() : lastCheckpoint;
        }
    }

    /// <summary>After a failure the rows stay in memory, and join the next commit.</summary>
    public void Commit(bool checkpoint)
    {
        Gather(checkpoint);
        try
        {
            if (!commit.IsEmpty)
            {
                writer.Write(commit);
            }

            commit.Clear();
            Volatile.Write(ref bytesInCommit, 0);
            if (Problem is not null)
            {
                Problem = null;
                log.Info("spool", "It can be written again.");
            }
        }
        catch (IOException error)
        {
            Problem = error.Message;
            log.Error("spool", $"{error.Message} New rows wait in memory, and then the sources wait.");
        }
    }

    public void Dispose()
    {
        arriving.Dispose();
        commit.Dispose();
    }

    private void Take(SampleBatch samples, SourceStatus source)
    {
        ReadOnlySpan<long> times = samples.Times, sensors = samples.Sensors;
        ReadOnlySpan<double> values = samples.Values;
        for (int i = 0; i < times.Length; i++)
        {
            Novelty novelty = lastSeen.Observe(times[i], sensors[i], values[i]);
            // Repeats too: one shows that a constant sensor is back after an outage, and the limits may have changed.
            alarms.Observe(sensors[i], novelty is Novelty.Repeat or Novelty.Conflict ? null : times[i], values[i]);
            switch (novelty)
            {
                case Novelty.Repeat:
                    source.Count(SourceCounter.Repeats);
                    continue;
                case Novelty.Conflict:
                    Take(new SensorEvent(times[i], sensors[i], EventKinds.Conflict, 0, values[i].ToString(CultureInfo.InvariantCulture)), source);
                    continue;
                case Novelty.Older:
                    source.Count(SourceCounter.OutOfOrder);
                    break;
            }

            arriving.Samples.Add(times[i], sensors[i], values[i]);
            bytesArriving += SampleBytes;
        }
    }

    private void Take(SensorEvent row, SourceStatus source)
    {
        if (lastSeen.Observe(row) == Novelty.Repeat)
        {
            source.Count(SourceCounter.Repeats);
            return;
        }

        Add(row);
    }

    private void Add(SensorEvent row)
    {
        arriving.Events.Add(row);
        bytesArriving += EventBytes + (row.Text.Length * sizeof(char));
    }

    private void Gather(bool checkpoint)
    {
        lock (arriving)
        {
            alarms.Review();
            arriving.MoveTo(commit.Rows);
            bytesInCommit += bytesArriving;
            bytesArriving = 0;
            foreach (string source in heardFrom)
            {
                commit.HeardUntil[source] = heardUntil[source];
            }

            heardFrom.Clear();
            // A checkpoint left from a failed commit would not cover the rows that have just joined it.
            commit.HasCheckpoint |= checkpoint;
            if (commit.HasCheckpoint)
            {
                lastSeen.Save(commit.Checkpoint);
            }
        }

        int revision = Catalog.Revision;
        commit.Sensors.AddRange(Catalog.Changes(spooledRevision, revision));
        spooledRevision = revision;
    }
}
