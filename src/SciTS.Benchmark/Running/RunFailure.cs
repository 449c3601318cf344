namespace SciTS.Benchmark.Running;

internal static class RunFailure
{
    /// <summary>Runs work whose results so far are kept however it ends. The caller knows of an interruption.</summary>
    /// <returns>Why the database could not go on, or null.</returns>
    public static async Task<DatabaseException?> CatchAsync(Func<Task> work, CancellationToken cancel)
    {
        try
        {
            await work();
            return null;
        }
        catch (DatabaseException failure)
        {
            return failure;
        }
        catch (OperationCanceledException) when (cancel.IsCancellationRequested)
        {
            return null;
        }
    }
}
