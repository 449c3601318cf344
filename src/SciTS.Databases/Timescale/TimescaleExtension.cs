using SciTS.Databases.Ado;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Timescale;

/// <param name="Compresses">Whether the licence allows compression.</param>
internal sealed record TimescaleExtension(string Version, bool Compresses)
{
    public static async Task<TimescaleExtension> ReadAsync(AdoConnection connection, ServerUrl url, CancellationToken cancel)
    {
        const string Query =
            "SELECT extversion, current_setting('timescaledb.license', true) FROM pg_extension WHERE extname = 'timescaledb'";
        if (await connection.QueryAsync(Query, cancel) is not [[var version, var licence]])
        {
            throw new DatabaseException(
                DatabaseFault.Setup,
                $"The database '{url.Database}' at {url.Endpoint} lacks the TimescaleDB extension; " +
                "run CREATE EXTENSION timescaledb in it, or use a postgres:// URL.");
        }

        return new TimescaleExtension(version, Compresses: licence == "timescale");
    }
}
