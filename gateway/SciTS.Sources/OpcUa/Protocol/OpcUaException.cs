using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>A fault that ends a connection. Servers choose parts of its message.</summary>
public class OpcUaException(string message) : SourceException(ServerText.Printable(message));

/// <summary>A request that failed, while the session may well go on.</summary>
internal sealed class RefusalException(Status status, string message) : OpcUaException(message)
{
    public Status Status => status;
}
