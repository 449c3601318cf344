namespace SciTS.Gateway.Sources;

/// <summary>
/// Pauses that double up to a limit. They are jittered, so that many clients do not return to a server in step.
/// </summary>
public sealed class Backoff(TimeProvider clock)
{
    private static readonly TimeSpan Shortest = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan Longest = TimeSpan.FromSeconds(5);

    private TimeSpan next = Shortest;

    public void Reset() => next = Shortest;

    /// <summary>Ends early, without an exception, when <paramref name="stop"/> is cancelled.</summary>
    public async Task WaitAsync(CancellationToken stop)
    {
        await clock.PauseAsync(next * (0.5 + (Random.Shared.NextDouble() / 2)), stop);
        next = next * 2 < Longest ? next * 2 : Longest;
    }
}
