namespace SciTS.Gateway.Delivery;

/// <param name="Name">Its name in the spool, the ledger and the metrics.</param>
/// <param name="Retention">In microseconds; null keeps everything.</param>
public sealed record DatabaseConfig(string Name, IMonitoringDatabase Database, TimeSpan Timeout, long? Retention)
{
    public Deadline Deadline => new(Database, Timeout);
}
