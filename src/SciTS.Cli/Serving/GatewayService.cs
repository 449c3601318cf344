using Microsoft.AspNetCore.Builder;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Logging;
using SciTS.Web;
using SciTS.Web.Api;

namespace SciTS.Cli.Serving;

/// <summary>Gives the gateway what it does not know itself: the kinds of source, the databases and the web server.</summary>
public static class GatewayService
{
    public static GatewayConfig ReadConfig(string path) =>
        GatewayConfigReader.Read(path, SourceList.Kinds, KnownDatabases.All.ResolveMonitoring);

    public static async Task RunAsync(GatewayConfig config, IReadOnlyList<string> forget, ThrottledLog log, CancellationToken stop)
    {
        using var gateway = new GatewayHost(config, forget, log);
        using var page = new PageApi(config.Databases, gateway.Intake, gateway.Lookout);
        await using WebApplication? web = config.Http is null ? null : await WebServer.StartAsync(config.Http, gateway.Status, page);
        log.Info("gateway", $"Started with the spool {config.Spool.Folder}.{(web is null ? "" : $" Its page is at {web.Urls.First()}/")}");
        await gateway.RunAsync(stop);
    }
}
