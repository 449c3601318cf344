using SciTS.Databases.Shared;

namespace SciTS.Databases.Monitoring;

internal abstract class MonitoringReader : IMonitoringReader
{
    public abstract Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel);

    public Task ReadEventsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onEvent, CancellationToken cancel) =>
        RowCallbackGuard<SensorEvent>.RunAsync((onRow, stop) => ReadRowsAsync(range, sensors, onRow, stop), onEvent, cancel);

    public abstract Task<List<SampleBucket>> SummarizeAsync(
        long sensor, TimeRange range, long interval, CancellationToken cancel);

    public abstract Task<List<TimedValue>> ReadLatestSamplesAsync(
        long sensor, TimeRange range, int most, CancellationToken cancel);

    public abstract Task<List<SensorEvent>> ReadLatestEventsAsync(
        long sensor, TimeRange range, int most, CancellationToken cancel);

    public abstract ValueTask DisposeAsync();

    protected abstract Task ReadRowsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onRow, CancellationToken cancel);
}
