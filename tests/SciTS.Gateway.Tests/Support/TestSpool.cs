using System.Collections.Concurrent;
using Microsoft.Data.Sqlite;
using SciTS.Gateway.Intake;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

/// <summary>A real spool, driven by hand.</summary>
internal sealed class TestSpool : IDisposable
{
    /// <summary>It holds the gaps of the whole source.</summary>
    public const long SourceSensor = 0;

    private readonly TempFolder folder = new();
    private readonly ConcurrentQueue<string> messages = [];
    private readonly long maxBytes;
    private readonly string[] databases;
    private readonly Dictionary<string, List<(long, long)>> drained = [];
    private SpoolWriter? writer;

    public TestSpool(long maxBytes = 1_000_000_000, string[]? databases = null, TimeProvider? clock = null)
    {
        this.maxBytes = maxBytes;
        this.databases = databases ?? ["db"];
        Clock = clock ?? TimeProvider.System;
        Log = new ThrottledLog(messages.Enqueue, Clock);
        Source = new SourceStatus("plant", Log, Clock);
        Open();
    }

    public string Folder => folder.Path;

    public string FilePath => folder.PathOf("spool.db");

    public TimeProvider Clock { get; }

    public ThrottledLog Log { get; }

    public string Messages => string.Join('\n', messages);

    public SourceStatus Source { get; }

    /// <summary>Whether the source is still in the config at the next restart.</summary>
    public bool HasSource { get; set; } = true;

    /// <summary>Who is told of alarms from the next restart on.</summary>
    public string[] Receivers { get; set; } = [];

    public SpoolFile File { get; private set; } = null!;

    public SampleIntake Intake { get; private set; } = null!;

    public long Bytes => writer!.Bytes;

    /// <summary>Forgets all that is not committed, as a crash does.</summary>
    public void Restart(Action? meanwhile = null)
    {
        Close();
        meanwhile?.Invoke();
        Open();
    }

    public Receipt Publish(params (long Time, long Sensor, double Value)[] rows) => Publish(rows, []);

    public Receipt Publish(
        IEnumerable<(long Time, long Sensor, double Value)> rows, SensorEvent[] events, long? heardUntil = null)
    {
        using var batch = new SourceBatch();
        rows.ToList().ForEach(row => batch.Samples.Add(row.Time, row.Sensor, row.Value));
        batch.Events.AddRange(events);
        return Intake.PublishAsync(Source, batch, heardUntil).AsTask().Result;
    }

    /// <summary>Commits samples of one sensor whose times and values count up from <paramref name="first"/>.</summary>
    public void Spool(int first, int count, bool checkpoint = true)
    {
        Publish(Enumerable.Range(first, count).Select(n => ((long)n, 1L, (double)n)), []);
        Intake.Commit(checkpoint);
    }

    /// <summary>Starts a source that publishes into this spool.</summary>
    public SourceRunner Run(SourceSettings settings) =>
        new(settings.CreateSource(), new SourceOutlet(settings, Source, SourceSensor, Intake, Clock));

    public Ledger LedgerOf(string database = "db") => File.LedgerOf(database) ?? new Ledger(0, 0, new DroppedRows(0, 0, 0), 0);

    /// <summary>Takes all waiting rows, as a healthy database does.</summary>
    public (List<double> Values, List<SensorEvent> Events) Drain(string database = "db")
    {
        (List<double> Values, List<SensorEvent> Events) all = ([], []);
        drained.TryAdd(database, []);
        using var reader = new SpoolReader(File, database);
        // Reading samples can turn up damage, whose gaps come as events.
        foreach (StreamKind stream in new[] { StreamKind.Events, StreamKind.Samples, StreamKind.Events, StreamKind.Samples })
        {
            while (reader.Next(stream, 100_000) is not null)
            {
                all.Values.AddRange(reader.Rows.Samples.Values);
                all.Events.AddRange(reader.Rows.Events);
                DrainedBy(database).AddRange(reader.Rows.Samples.Times.ToArray().Zip(reader.Rows.Samples.Sensors.ToArray()));
                reader.Settle(stream);
            }
        }

        return all;
    }

    /// <summary>The samples of every <see cref="Drain"/> so far.</summary>
    public List<(long Time, long Sensor)> DrainedBy(string database = "db") => drained[database];

    /// <summary>Changes the file behind the spool's back.</summary>
    public void Execute(string sql)
    {
        using SqliteConnection db = Sqlite.Connect(FilePath);
        db.Run(sql);
    }

    public void Dispose()
    {
        Close();
        folder.Dispose();
    }

    private void Open()
    {
        File = new SpoolFile(Folder, databases, Log, Clock) { SourceSensors = [SourceSensor] };
        File.Transact(db => DatabaseRoster.Update(db, databases, []));
        writer = new SpoolWriter(File, maxBytes);
        Intake = new SampleIntake(writer, Log, Clock);
        Intake.Restore(HasSource ? [Source] : [], Receivers);
    }

    private void Close()
    {
        Intake.Dispose();
        File.Dispose();
    }
}
