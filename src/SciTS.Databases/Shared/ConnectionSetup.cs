namespace SciTS.Databases.Shared;

internal static class ConnectionSetup
{
    /// <summary>Hands over a connection once it is prepared, or else closes it.</summary>
    public static async Task<T> PrepareOrCloseAsync<T>(this T connection, Func<T, Task> prepare)
        where T : IAsyncDisposable
    {
        try
        {
            await prepare(connection);
            return connection;
        }
        catch
        {
            await connection.DisposeAsync();
            throw;
        }
    }
}
