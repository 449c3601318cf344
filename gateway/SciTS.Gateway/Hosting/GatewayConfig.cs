using System.Net;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Hosting;

/// <param name="Name">Part of the names of the gateway's own sensors, so that several gateways can share a database.</param>
/// <param name="LedgerInterval">How often those sensors are stored.</param>
public sealed record GatewayConfig(
    string Name, TimeSpan LedgerInterval, SpoolConfig Spool, IReadOnlyList<ISource> Sources, IReadOnlyList<DatabaseConfig> Databases, HttpConfig? Http);

public sealed record SpoolConfig(string Folder, long MaxBytes);

/// <param name="Name">Its name in the spool, the ledger and the metrics.</param>
/// <param name="Retention">In microseconds; null keeps everything.</param>
public sealed record DatabaseConfig(string Name, IMonitoringDatabase Database, TimeSpan Timeout, long? Retention)
{
    public Deadline Deadline => new(Database, Timeout);
}

public sealed class HttpConfig(IPEndPoint listen, string? token)
{
    public IPEndPoint Listen => listen;

    /// <summary>A secret, which is why this is no record: a record would print it.</summary>
    public string? Token => token;
}
