using System.Collections.Concurrent;
using SciTS.Gateway.Intake;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

/// <summary>A real spool, driven by hand.</summary>
internal sealed class TestSpool : IDisposable
{
    private readonly TempFolder folder = new();
    private readonly ConcurrentQueue<string> messages = [];
    private readonly long maxBytes;
    private readonly string[] databases;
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
        new(settings.CreateSource(), new SourceOutlet(settings, Source, ownSensor: 0, Intake, Clock));

    public Ledger LedgerOf(string database = "db") => File.LedgerOf(database) ?? new Ledger(0, 0, new DroppedRows(0, 0, 0), 0);

    /// <summary>Takes all waiting rows, as a healthy database does.</summary>
    public (List<double> Values, List<SensorEvent> Events) Drain(string database = "db")
    {
        (List<double> Values, List<SensorEvent> Events) all = ([], []);
        using var reader = new SpoolReader(File, database);
        foreach (StreamKind stream in SpoolRows.Streams)
        {
            while (reader.Next(stream, 100_000) is not null)
            {
                all.Values.AddRange(reader.Rows.Samples.Values);
                all.Events.AddRange(reader.Rows.Events);
                reader.Settle(stream, RowOutcome.Stored);
            }
        }

        return all;
    }

    public void Dispose()
    {
        Close();
        folder.Dispose();
    }

    private void Open()
    {
        File = new SpoolFile(Folder, databases, Log, Clock);
        File.Transact(db => DatabaseRoster.Update(db, databases, []));
        writer = new SpoolWriter(File, maxBytes);
        Intake = new SampleIntake(writer, Log, Clock);
        Intake.Restore(HasSource ? [Source] : []);
    }

    private void Close()
    {
        Intake.Dispose();
        writer!.Dispose();
        File.Dispose();
    }
}
