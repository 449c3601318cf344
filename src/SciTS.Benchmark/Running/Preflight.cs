namespace SciTS.Benchmark.Running;

/// <summary>Databases that cannot be used. Each problem is one sentence.</summary>
public sealed class PreflightException(IReadOnlyList<string> problems) : Exception(string.Join(Environment.NewLine, problems))
{
    public IReadOnlyList<string> Problems { get; } = problems;
}

internal static class Preflight
{
    /// <summary>
    /// Checks every login, version and table before any work, so that the last database cannot fail hours into a run.
    /// </summary>
    public static async Task<ServerInfo[]> CheckAsync(IReadOnlyList<IBenchmarkDatabase> databases, CancellationToken cancel)
    {
        Task<ServerInfo>[] checks = [.. databases.Select(database => CheckAsync(database, cancel))];
        try
        {
            return await Task.WhenAll(checks);
        }
        catch (DatabaseException)
        {
            throw new PreflightException([.. checks.Select(check => check.Exception?.InnerException?.Message).OfType<string>()]);
        }
    }

    private static async Task<ServerInfo> CheckAsync(IBenchmarkDatabase database, CancellationToken cancel)
    {
        Deadline deadline = Deadline.ForLogin(database);
        ServerInfo server = await deadline.GetAsync(database.InspectAsync, cancel);
        await OwnedTable.ReadManifestAsync(database, deadline, cancel);
        return server;
    }
}
