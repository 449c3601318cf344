using SciTS.Databases.Sql;

namespace SciTS.Databases.Timescale;

/// <param name="Compresses">Whether the licence allows compression.</param>
internal sealed record TimescaleExtension(string Version, bool Compresses)
{
    public static async Task<TimescaleExtension> ReadAsync(AdoConnection connection, ServerUrl url, CancellationToken cancel)
    {
        const string Query =
            "SELECT extversion, current_setting('timescaledb.license', true) FROM pg_extension WHERE extname = 'timescaledb'";
        return await connection.QueryAsync(Query, cancel) is [[var version, var licence]]
            ? new TimescaleExtension(version, Compresses: licence == "timescale")
            : throw new DatabaseException(
                DatabaseFault.Setup,
                $"The database '{url.Database}' at {url.Endpoint} lacks the TimescaleDB extension; " +
                "run CREATE EXTENSION timescaledb in it, or use a postgres:// URL.");
    }
}
