using Microsoft.Extensions.Logging;
using SciTS.Cli.Registry;
using SciTS.Gateway.Hosting;
using SciTS.Web;

namespace SciTS.Cli.Serving;

/// <summary>Gives the gateway what it does not know itself: the kinds of source, the databases and the web server.</summary>
public static class GatewayService
{
    public static GatewayConfig ReadConfig(string path) =>
        new GatewayConfigReader(KnownSources.All, KnownDatabases.All.ResolveMonitoring).Read(path);

    /// <param name="forget">Databases that have left the config, and whose waiting rows may be given up.</param>
    public static async Task RunAsync(
        GatewayConfig config, IReadOnlyList<string> forget, ILoggerFactory logs, CancellationToken stop)
    {
        using var gateway = new GatewayHost(config, logs, TimeProvider.System);
        await using var shared = new SharedFiles(config.Databases, logs.CreateLogger("gateway"));
        Task opening = Task.Run(() => gateway.OpenSpool(forget), CancellationToken.None);

        // A repair can take minutes, and /healthz should say so meanwhile.
        await opening.WaitAsync(GatewayHost.TimeForOpening, CancellationToken.None)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        await using WebServer? web = await StartWebServerAsync(gateway, opening);
        await opening;

        string page = web is null ? "" : $" Its page is at {web.Address}/";
        logs.CreateLogger("gateway").LogInformation("Started with the spool {Folder}.{Page}", config.Spool.Folder, page);
        await gateway.RunAsync(stop);
    }

    private static async Task<WebServer?> StartWebServerAsync(GatewayHost gateway, Task opening)
    {
        if (gateway.Config.Http is null || opening.IsFaulted)
        {
            return null;
        }

        return await WebServer.StartAsync(gateway.Config.Http, gateway);
    }
}
