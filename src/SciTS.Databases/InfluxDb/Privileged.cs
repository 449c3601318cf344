namespace SciTS.Databases.InfluxDb;

internal static class Privileged
{
    /// <summary>Settings and statistics need an administrator, and the benchmark must run without one.</summary>
    public static async Task<T> OrElse<T>(this Task<T> reading, T withoutRights)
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
