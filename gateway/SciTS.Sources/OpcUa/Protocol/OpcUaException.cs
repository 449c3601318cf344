namespace SciTS.Sources.OpcUa;

/// <summary>A fault that ends a connection. Its message gives the cause and, where there is one, the fix.</summary>
public class OpcUaException(string message) : IOException(ServerText.Printable(message));

/// <summary>A request that failed, while the session may well go on.</summary>
internal sealed class RefusalException(Status status, string message) : OpcUaException(message)
{
    public Status Status => status;
}
