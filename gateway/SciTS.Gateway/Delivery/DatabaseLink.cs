namespace SciTS.Gateway.Delivery;

/// <summary>The connections to one database, until one of them fails. No call through it waits past the deadline.</summary>
internal sealed class DatabaseLink(DatabaseConfig config, CancellationToken abort) : IAsyncDisposable
{
    private IMonitoringWriter? writer;
    private IMonitoringReader? tables;
    private IQueryReader? samples;
    private IRecordStore? records;

    public IMonitoringWriter Writer => writer!;

    public CancellationToken Abort => abort;

    /// <summary>The writer comes first, as it makes the tables.</summary>
    public async Task OpenAsync()
    {
        writer = await GetAsync(config.Database.OpenMonitoringWriterAsync);
        tables = await GetAsync(config.Database.OpenMonitoringReaderAsync);
        samples = await GetAsync(token => config.Database.OpenReaderAsync(SampleTable.Monitoring, token));
        records = await GetAsync(config.Database.OpenRecordsAsync);
    }

    public Task ReadSamplesAsync(TimeRange range, long[] sensors, Action<AnswerRow> onRow) =>
        RunAsync(token => samples!.ReadAsync(new RawQuery(range, sensors), onRow, token));

    public Task ReadEventsAsync(TimeRange range, long[] sensors, Action<SensorEvent> onEvent) =>
        RunAsync(token => tables!.ReadEventsAsync(range, sensors, onEvent, token));

    /// <summary>The newest comes first.</summary>
    public Task<List<TimedValue>> ReadLatestAsync(long sensor, TimeRange range, int most) =>
        GetAsync(token => tables!.ReadLatestSamplesAsync(sensor, range, most, token));

    public Task<Dictionary<string, T>> ReadRecordsAsync<T>(string kind) =>
        GetAsync(token => records!.ReadJsonAsync<T>(kind, token));

    public Task PutRecordAsync<T>(string kind, string key, T value) =>
        RunAsync(token => records!.PutJsonAsync(kind, key, value, token));

    public Task RemoveRecordAsync(string kind, string key) => RunAsync(token => records!.RemoveAsync(kind, key, token));

    public async ValueTask DisposeAsync()
    {
        foreach (IAsyncDisposable? connection in new IAsyncDisposable?[] { records, samples, tables, writer })
        {
            if (connection is not null)
            {
                await connection.DisposeAsync();
            }
        }
    }

    private Task RunAsync(Func<CancellationToken, Task> call) => config.Deadline.RunAsync(call, abort);

    private Task<T> GetAsync<T>(Func<CancellationToken, Task<T>> call) => config.Deadline.GetAsync(call, abort);
}
