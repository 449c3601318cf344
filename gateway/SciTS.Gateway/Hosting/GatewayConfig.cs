using SciTS.Gateway.Alarms;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Notifying;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Hosting;

/// <param name="Name">Part of the names of the gateway's own sensors, so that several gateways can share a database.</param>
/// <param name="LedgerInterval">How often those sensors are stored.</param>
public sealed record GatewayConfig(
    string Name,
    TimeSpan LedgerInterval,
    SpoolConfig Spool,
    IReadOnlyList<SourceSettings> Sources,
    IReadOnlyList<DatabaseConfig> Databases,
    HttpConfig? Http)
{
    public IReadOnlyList<NotifyConfig> Notify { get; init; } = [];

    public HeartbeatConfig? Heartbeat { get; init; }

    internal Message Compose(Notice[] notices) => new(Name, Http?.PageAddress, notices);
}

public sealed record SpoolConfig(string Folder, long MaxBytes);
