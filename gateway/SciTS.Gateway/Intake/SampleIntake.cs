using System.Globalization;
using Microsoft.Extensions.Logging;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Intake;

/// <summary>
/// Gathers what all sources publish, leaves out repeats, adds alarms, and commits it to the spool in groups.
/// Its lock is never held while a disk or a log is written.
/// </summary>
internal sealed class SampleIntake : IDisposable
{
    /// <summary>In memory and not yet spooled. Past this, sources wait.</summary>
    private const long MostBytesHeld = 24_000_000;
    private const int SampleBytes = 24;
    private const int EventBytes = 100;
    private const int LargeCheckpoint = 400_000;

    private static readonly TimeSpan CommitInterval = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan CheckpointInterval = TimeSpan.FromSeconds(10);

    /// <summary>Every ten seconds, the checkpoint of a large plant would cost nearly as much as its packed samples.</summary>
    private static readonly TimeSpan LargeCheckpointInterval = TimeSpan.FromSeconds(60);

    private readonly SpoolWriter writer;
    private readonly ILogger log;
    private readonly TimeProvider clock;
    private readonly AlarmBoard alarms;
    private readonly SpoolRows arriving = new();
    private readonly List<AlarmChange> arrivingAlarmChanges = [];
    private readonly HashSet<string> heardFrom = [];
    private readonly BadSensors badSensors = new();
    private readonly PendingReceipts receipts = new();
    private readonly SpoolCommit commit = new();
    private LastSeen lastSeen = new();
    private Dictionary<string, long> heardUntil = [];
    private int spooledRevision;
    private long bytesArriving;
    private long bytesInCommit;

    public SampleIntake(SpoolWriter writer, ILoggerFactory logs, TimeProvider clock)
    {
        (this.writer, this.clock) = (writer, clock);
        log = logs.CreateLogger("spool");
        AlarmList = new AlarmList(logs.CreateLogger("operators"), clock);
        alarms = new AlarmBoard(Add, AlarmList, logs.CreateLogger("alarms"), clock);
    }

    public SensorCatalog Catalog { get; } = new();

    public AlarmList AlarmList { get; }

    /// <summary>Why nothing can be committed, or null.</summary>
    public string? Problem { get; private set; } = "It is being opened.";

    /// <summary>Takes over what the last run knew, with its alarms. Call it before the sources start.</summary>
    /// <param name="receivers">The names of those who are told of alarms.</param>
    public void Restore(IEnumerable<SourceStatus> sources, IEnumerable<string> receivers)
    {
        SpooledState state = writer.Restore();
        Dictionary<string, SourceStatus> byName = sources.ToDictionary(source => source.Name);
        Catalog.Restore(state.Sensors);
        spooledRevision = Catalog.Revision;
        lock (arriving)
        {
            (heardUntil, lastSeen) = (state.HeardUntil, state.LastSeen);
            AlarmList.Restore(state.List, receivers);
            foreach (Alarm alarm in state.Alarms)
            {
                SensorInfo sensor = Catalog.Find(alarm.Sensor) ?? new SensorInfo(alarm.Sensor, $"{alarm.Sensor}", Source: "");
                alarms.Restore(alarm, sensor, byName.GetValueOrDefault(sensor.Source), lastSeen.SampleOf(sensor.Id));
            }
        }

        Problem = null;
    }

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

    public bool IsLastEvent(SensorEvent row)
    {
        lock (arriving)
        {
            return lastSeen.IsLastEvent(row);
        }
    }

    public TimedValue? LastSampleOf(long sensor)
    {
        lock (arriving)
        {
            return lastSeen.SampleOf(sensor);
        }
    }

    /// <summary>Its last number, unless something else has come since.</summary>
    public double? PresentValueOf(long sensor)
    {
        lock (arriving)
        {
            return lastSeen.SampleOf(sensor) is TimedValue sample && sample.Time == lastSeen.TimeOf(sensor) ? sample.Value : null;
        }
    }

    public ILookup<string, long> BadSensorsBySource()
    {
        lock (arriving)
        {
            return badSensors.BySource(lastSeen);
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

    public async ValueTask<Receipt> PublishAsync(SourceStatus source, SourceBatch batch, long? heard)
    {
        while (Volatile.Read(ref bytesArriving) + Volatile.Read(ref bytesInCommit) > MostBytesHeld)
        {
            await Task.Delay(CommitInterval / 10, clock);
        }

        lock (arriving)
        {
            int before = arriving.Count;
            Take(batch.Samples, source);
            alarms.Observe(batch.Events, batch.Samples);
            batch.Events.ForEach(row => badSensors.Observe(row, source.Name, lastSeen.SampleOf(row.Sensor)));
            batch.Events.ForEach(row => Take(row, source));
            batch.Gaps.ForEach(gap => Add(gap.ToRow()));
            source.Count(SourceCounter.Gaps, batch.Gaps.Count);
            source.Count(SourceCounter.Received, arriving.Count - before);
            if (heard is long time)
            {
                heardUntil[source.Name] = time;
                heardFrom.Add(source.Name);
            }

            return receipts.ForArrivingRows();
        }
    }

    /// <summary>For all that has happened so far, in the alarm list too.</summary>
    public Receipt NextCommit()
    {
        lock (arriving)
        {
            return receipts.ForArrivingRows();
        }
    }

    /// <summary>Commits until <paramref name="stop"/>, and then once more.</summary>
    public async Task RunAsync(CancellationToken stop)
    {
        long lastCheckpoint = clock.GetTimestamp();
        await clock.PauseAsync(CommitInterval, stop);
        while (!stop.IsCancellationRequested)
        {
            bool needsRoom = Problem is not null || writer.Bytes > writer.Capacity;
            bool canWait = commit.Checkpoint.Length > LargeCheckpoint && writer.Bytes < writer.Capacity / 4;
            TimeSpan interval = canWait ? LargeCheckpointInterval : CheckpointInterval;
            bool checkpoint = needsRoom || clock.GetElapsedTime(lastCheckpoint) > interval;
            Commit(checkpoint);
            if (checkpoint)
            {
                lastCheckpoint = clock.GetTimestamp();
            }

            await clock.PauseAsync(CommitInterval, stop);
        }

        Commit(checkpoint: true);
        receipts.Close();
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
        }
        catch (IOException error)
        {
            Problem = error.Message;
            log.LogError("{Problem} New rows wait in memory, and then the sources wait.", error.Message);
            return;
        }

        commit.Clear();
        Volatile.Write(ref bytesInCommit, 0);
        receipts.CompleteGathered();
        AlarmList.Notices.MarkCommitted();
        if (Problem is not null)
        {
            Problem = null;
            log.LogInformation("It can be written again.");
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
                    string value = values[i].ToString(CultureInfo.InvariantCulture);
                    Take(new SensorEvent(times[i], sensors[i], EventKinds.Conflict, 0, value), source);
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

    private void Add(AlarmChange change)
    {
        arrivingAlarmChanges.Add(change);
        Add(change.ToRow());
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
            AlarmList.MoveChangesTo(commit.ListChanges, Add);
            arriving.MoveTo(commit.Rows);
            commit.AlarmChanges.AddRange(arrivingAlarmChanges);
            arrivingAlarmChanges.Clear();
            receipts.Gather();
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
