using SciTS.Gateway.Alarms;
using SciTS.Gateway.Health;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Hosting;

/// <summary>What a web server may see of a gateway. None of it waits for a disk or a database.</summary>
public interface IGatewayView
{
    GatewayConfig Config { get; }

    TimeProvider Clock { get; }

    SensorCatalog Catalog { get; }

    /// <summary>The verdict of the last second, with its reasons.</summary>
    Overview Overview { get; }

    GatewayStatus Status();

    /// <inheritdoc cref="Sources.ISourceOutlet.HeardUntil"/>
    long? HeardUntil(string source);

    AlarmLimits? LimitsOf(long sensor);

    /// <inheritdoc cref="AlarmBoard.All"/>
    Alarm[] Alarms();
}
