using SciTS.Gateway.Intake;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

/// <summary>A real spool, driven by hand.</summary>
internal sealed class TestSpool : IDisposable
{
    private readonly TempFolder folder = new();
    private readonly StringWriter messages = new();
    private readonly long maxBytes;
    private readonly string[] databases;
    private SpoolWriter? writer;

    public TestSpool(long maxBytes = 1_000_000_000, string[]? databases = null)
    {
        this.maxBytes = maxBytes;
        this.databases = databases ?? ["db"];
        Log = new ThrottledLog(messages);
        Source = new SourceStatus("plant", Log);
        Open();
    }

    public string Folder => folder.Path;

    public string FilePath => folder.PathOf("spool.db");

    public ThrottledLog Log { get; }

    public string Messages => messages.ToString();

    public SourceStatus Source { get; }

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

    public void Publish(params (long Time, long Sensor, double Value)[] rows) => Publish(rows, []);

    public void Publish(IEnumerable<(long Time, long Sensor, double Value)> rows, SensorEvent[] events, long? heardUntil = null)
    {
        using var samples = new SampleBatch(16);
        rows.ToList().ForEach(row => samples.Add(row.Time, row.Sensor, row.Value));
        Intake.PublishAsync(Source, samples, events, heardUntil).AsTask().Wait();
    }

    /// <summary>Commits samples of one sensor whose times and values count up from <paramref name="first"/>.</summary>
    public void Spool(int first, int count, bool checkpoint = true)
    {
        Publish(Enumerable.Range(first, count).Select(n => ((long)n, 1L, (double)n)), []);
        Intake.Commit(checkpoint);
    }

    public Ledger LedgerOf(string database = "db") => File.Transact(db => CursorTable.LedgerOf(db, database));

    /// <summary>Takes all waiting rows, as a healthy database does.</summary>
    public (List<double> Values, List<SensorEvent> Events) Drain(string database = "db")
    {
        (List<double> Values, List<SensorEvent> Events) all = ([], []);
        using var reader = new SpoolReader(File, database, Log);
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
        messages.Dispose();
        folder.Dispose();
    }

    private void Open()
    {
        File = new SpoolFile(Folder, databases, Log);
        File.Transact(db => DatabaseRoster.Update(db, databases, []));
        writer = new SpoolWriter(File, maxBytes, Log);
        Intake = new SampleIntake(writer, Log);
    }

    private void Close()
    {
        Intake.Dispose();
        writer!.Dispose();
        File.Dispose();
    }
}
