namespace SciTS.Databases.InfluxDb;

internal static class AdminRights
{
    /// <summary>Settings and statistics need an administrator, and the benchmark must run without one.</summary>
    public static async Task<T> OrWithoutRights<T>(this Task<T> reading, T withoutRights)
    {
        try
        {
            return await reading;
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Setup)
        {
            return withoutRights;
        }
    }
}
