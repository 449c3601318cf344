namespace SciTS.Gateway.Sources;

/// <summary>Somewhere that values come from. Reconnecting, alarms and most counters are the gateway's work.</summary>
public interface ISource
{
    /// <summary>Connects once, for --check.</summary>
    /// <exception cref="SourceException">It cannot.</exception>
    Task<SourceCheck> CheckAsync(CancellationToken cancel);

    /// <summary>
    /// Makes one connection, calls <see cref="SourceStatus.Up"/>, and feeds the outlet for as long as it can. After a fault
    /// it is called again.
    /// </summary>
    /// <param name="stop">This source's own. Publish what you still hold; then return, or let the cancellation through.</param>
    /// <exception cref="SourceException">The connection has failed.</exception>
    Task ReadAsync(ISourceOutlet outlet, CancellationToken stop);
}

/// <param name="Message">What was found, or the cause and the fix.</param>
/// <param name="Sensors">The names of those that were found.</param>
public sealed record SourceCheck(bool Passed, string Message, IReadOnlyList<string> Sensors);

/// <summary>A fault that ends a connection. Its message gives the cause and, where there is one, the fix.</summary>
public class SourceException(string message, Exception? cause = null) : IOException(message, cause);
