namespace SciTS.Archive.Importing;

/// <summary>An import's connections to the monitoring tables. No call waits longer than the deadline.</summary>
internal sealed class ImportConnection(IMonitoringDatabase database, Deadline deadline) : IAsyncDisposable
{
    /// <summary>No query names more sensors than this.</summary>
    public const int SensorsAtOnce = 10_000;

    private IMonitoringWriter? writer;
    private IMonitoringReader? tables;
    private IQueryReader? samples;

    /// <summary>The writer comes first, as it makes the tables.</summary>
    public async Task OpenAsync(CancellationToken cancel)
    {
        writer = await deadline.GetAsync(database.OpenMonitoringWriterAsync, cancel);
        tables = await deadline.GetAsync(database.OpenMonitoringReaderAsync, cancel);
        samples = await deadline.GetAsync(token => database.OpenReaderAsync(SampleTable.Monitoring, token), cancel);
    }

    public Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel) =>
        deadline.GetAsync(tables!.ReadSensorsAsync, cancel);

    public Task<IReadOnlyList<SensorInfo>> RegisterAsync(SensorInfo[] sensors, CancellationToken cancel) =>
        deadline.GetAsync(token => writer!.RegisterAsync(sensors, token), cancel);

    public async Task ReadSamplesAsync(TimeRange range, long[] sensors, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        foreach (long[] some in sensors.Chunk(SensorsAtOnce))
        {
            await deadline.RunAsync(token => samples!.ReadAsync(new RawQuery(range, some), onRow, token), cancel);
        }
    }

    public async Task<long> CountSamplesAsync(TimeRange range, long[] sensors, CancellationToken cancel)
    {
        long count = 0;
        foreach (long[] some in sensors.Chunk(SensorsAtOnce))
        {
            var query = new AggregateQuery(range, some, Aggregate.Count);
            await deadline.RunAsync(token => samples!.ReadAsync(query, row => count += (long)(row.Value ?? 0), token), cancel);
        }

        return count;
    }

    public Task ReadEventsAsync(TimeRange range, long[] sensors, Action<SensorEvent> onEvent, CancellationToken cancel) =>
        deadline.RunAsync(token => tables!.ReadEventsAsync(range, sensors, onEvent, token), cancel);

    public Task WriteAsync(DeliveryKey key, SampleBatch rows, CancellationToken cancel) =>
        deadline.RunAsync(token => writer!.WriteAsync(key, rows, token), cancel);

    public Task WriteAsync(DeliveryKey key, SensorEvent[] rows, CancellationToken cancel) =>
        deadline.RunAsync(token => writer!.WriteAsync(key, rows, token), cancel);

    public DatabaseException RowsNotKept(string table) => new(
        DatabaseFault.Setup,
        $"{database.Address} takes rows for the table {table}, but does not keep them all; "
        + "look for a retention rule or a trigger.");

    public async ValueTask DisposeAsync()
    {
        foreach (IAsyncDisposable? connection in new IAsyncDisposable?[] { samples, tables, writer })
        {
            if (connection is not null)
            {
                await connection.DisposeAsync();
            }
        }

        (samples, tables, writer) = (null, null, null);
    }
}
