namespace SciTS.Databases.Shared;

internal static class TimeLimit
{
    /// <summary>For connecting and logging in. How long anything else may take is up to the caller.</summary>
    public const int ConnectSeconds = 5;

    private static readonly TimeSpan LongestTimer = TimeSpan.FromDays(49);

    /// <returns>False if the time ran out, which cancels the work.</returns>
    public static async Task<bool> TryAsync(TimeSpan limit, Func<CancellationToken, Task> work, CancellationToken cancel)
    {
        if (limit <= TimeSpan.Zero)
        {
            return false;
        }

        using var timer = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        timer.CancelAfter(limit < LongestTimer ? limit : LongestTimer);
        try
        {
            await work(timer.Token);
            return true;
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            return false;
        }
    }
}
