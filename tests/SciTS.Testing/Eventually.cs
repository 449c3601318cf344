using System.Diagnostics;

namespace SciTS.Testing;

/// <summary>Waits for what must happen, for far longer than it takes, so that a slow machine fails no test.</summary>
public static class Eventually
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(90);

    public static Task TrueAsync(Func<bool> condition, Func<string>? explain = null) =>
        TrueAsync(() => Task.FromResult(condition()), explain);

    public static async Task TrueAsync(Func<Task<bool>> condition, Func<string>? explain = null)
    {
        long start = Stopwatch.GetTimestamp();
        while (!await condition())
        {
            if (Stopwatch.GetElapsedTime(start) > Patience)
            {
                throw new TimeoutException(explain?.Invoke() ?? "The condition never came true.");
            }

            await Task.Delay(50);
        }
    }
}
