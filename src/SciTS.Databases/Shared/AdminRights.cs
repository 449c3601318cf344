namespace SciTS.Databases.Shared;

internal static class AdminRights
{
    /// <summary>Settings, statistics and clean-ups need an administrator, and the benchmark must run without one.</summary>
    public static async Task<T> OrWithoutRights<T>(this Task<T> request, T withoutRights)
    {
        try
        {
            return await request;
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Setup)
        {
            return withoutRights;
        }
    }
}
