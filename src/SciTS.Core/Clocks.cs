namespace SciTS.Core;

public static class Clocks
{
    /// <summary>The clock's time in <see cref="Micros"/>.</summary>
    public static long Now(this TimeProvider clock) => Micros.FromUtc(clock.GetUtcNow().UtcDateTime);

    /// <summary>Ends early, without an exception, when <paramref name="stop"/> is cancelled.</summary>
    public static async Task PauseAsync(this TimeProvider clock, TimeSpan length, CancellationToken stop) =>
        await Task.Delay(length, clock, stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
}
