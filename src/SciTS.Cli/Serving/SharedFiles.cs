using Microsoft.Extensions.Logging;
using SciTS.Databases.DuckDb;
using SciTS.Gateway.Delivery;

namespace SciTS.Cli.Serving;

/// <summary>Lets other commands use a gateway's DuckDB files while it runs.</summary>
internal sealed class SharedFiles(IEnumerable<DatabaseConfig> databases, ILogger log) : IAsyncDisposable
{
    private readonly DuckDbSharing[] shared =
    [
        .. databases
            .Select(config => DuckDbSharing.Start(config.Database, problem => log.LogWarning("{Problem}", problem)))
            .OfType<DuckDbSharing>(),
    ];

    public async ValueTask DisposeAsync()
    {
        foreach (DuckDbSharing file in shared)
        {
            await file.DisposeAsync();
        }
    }
}
