using System.Globalization;

namespace SciTS.Databases.Tests;

/// <summary>A test of the monitoring tables, in an empty database of its own.</summary>
public abstract class MonitoringTest : IAsyncLifetime
{
    protected static readonly TimeRange Always = new(0, Micros.MaxTime + 1);

    protected ScratchDatabase Scratch { get; private set; } = null!;

    protected IMonitoringDatabase Database => TestDatabases.ResolveMonitoring(Scratch.Url);

    public virtual Task InitializeAsync() => Task.CompletedTask;

    public async Task DisposeAsync()
    {
        if (Scratch is not null)
        {
            await Scratch.DisposeAsync();
        }
    }

    /// <summary>Starts the test on one of <see cref="TestDatabases"/>.</summary>
    protected async Task UseAsync(string name) => Scratch = await ScratchDatabase.CreateAsync(name, AwkwardSuffix);

    /// <summary>The rows of a stream in which row n is sensor n mod 4's, at n seconds, with the value n.</summary>
    protected static AnswerRow[] Rows(long first, long end) =>
        [.. Ids(first, (int)(end - first)).Select(row => new AnswerRow(T0 + (row * Micros.Second), row % 4, row))];

    protected static SensorEvent[] Events(long first, long end) =>
        Array.ConvertAll(Rows(first, end), row => new SensorEvent(row.Time, row.Sensor, EventKinds.Text, 0, $"at {row.Time}"));

    protected static Task WriteAsync(IMonitoringWriter writer, long first, long end, CancellationToken cancel = default) =>
        WriteAsync(writer, new DeliveryKey("s-0", first, end), Rows(first, end), cancel);

    protected static async Task WriteAsync(
        IMonitoringWriter writer, DeliveryKey key, IEnumerable<AnswerRow> rows, CancellationToken cancel = default)
    {
        CultureInfo.CurrentCulture = OddCulture;
        using SampleBatch batch = BatchOf(rows.Select(row => (row.Time, row.Sensor, row.Value!.Value)));
        await writer.WriteAsync(key, batch, cancel);
    }

    protected static Task WriteEventsAsync(IMonitoringWriter writer, long first, params SensorEvent[] events) =>
        writer.WriteAsync(new DeliveryKey("s-1", first, first + events.Length), events, default);

    protected Task<IMonitoringWriter> OpenAsync() => Database.OpenMonitoringWriterAsync(default);

    /// <summary>In time order, and by default those of the sensors of <see cref="Rows"/>.</summary>
    protected async Task<List<AnswerRow>> SamplesAsync(params long[] sensors)
    {
        List<AnswerRow> rows = [];
        await using IQueryReader reader = await Database.OpenReaderAsync(SampleTable.Monitoring, default);
        await reader.ReadAsync(new RawQuery(Always, sensors is [] ? [0, 1, 2, 3] : sensors), rows.Add, default);
        return [.. rows.OrderBy(row => row.Time).ThenBy(row => row.Sensor)];
    }

    protected async Task<List<SensorEvent>> EventsAsync(TimeRange? range = null, long[]? sensors = null)
    {
        List<SensorEvent> events = [];
        await using IMonitoringReader reader = await Database.OpenMonitoringReaderAsync(default);
        await reader.ReadEventsAsync(range ?? Always, sensors, events.Add, default);
        return events;
    }

    protected async Task<SensorInfo[]> SensorsAsync()
    {
        await using IMonitoringReader reader = await Database.OpenMonitoringReaderAsync(default);
        return [.. (await reader.ReadSensorsAsync(default)).OrderBy(sensor => sensor.Id)];
    }
}
