namespace SciTS.Databases.Monitoring;

/// <summary>Hides a database's benchmark side, so that the gateway holds no way to drop a table.</summary>
internal sealed class MonitoringOnly(IMonitoringDatabase database) : IMonitoringDatabase
{
    public string Name => database.Name;

    public string Address => database.Address;

    public Hosting Hosting => database.Hosting;

    public Task<ServerInfo> InspectAsync(CancellationToken cancel) => database.InspectAsync(cancel);

    public Task<IQueryReader> OpenReaderAsync(SampleTable table, CancellationToken cancel) =>
        database.OpenReaderAsync(table, cancel);

    public Task<IMonitoringWriter> OpenMonitoringWriterAsync(CancellationToken cancel) =>
        database.OpenMonitoringWriterAsync(cancel);

    public Task<IMonitoringReader> OpenMonitoringReaderAsync(CancellationToken cancel) =>
        database.OpenMonitoringReaderAsync(cancel);
}
