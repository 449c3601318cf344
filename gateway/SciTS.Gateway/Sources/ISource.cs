namespace SciTS.Gateway.Sources;

/// <summary>Somewhere that values come from.</summary>
public interface ISource
{
    string Name { get; }

    /// <summary>Without secrets.</summary>
    string Address { get; }

    /// <summary>Connects once, for --check.</summary>
    Task<SourceCheck> CheckAsync(CancellationToken cancel);

    /// <summary>
    /// Feeds the outlet, and recovers from every fault by itself. Once <paramref name="stop"/> is cancelled,
    /// it publishes what it still holds and returns normally.
    /// </summary>
    Task RunAsync(ISourceOutlet outlet, CancellationToken stop);
}

/// <param name="Message">What was found, or the cause and the fix.</param>
public sealed record SourceCheck(bool Passed, string Message);
