using System.Net.Sockets;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using SciTS.Gateway.Health;
using SciTS.Gateway.Hosting;
using SciTS.Web.Access;
using SciTS.Web.Api;
using SciTS.Web.Page;

namespace SciTS.Web;

/// <summary>Serves the live page, /healthz and /metrics. It only reads.</summary>
internal static class WebServer
{
    private const int MostConnections = 100;

    public static async Task<WebApplication> StartAsync(HttpConfig config, Func<GatewayStatus> status, PageApi page)
    {
        // The empty builder reads no environment variable and no settings file, so nothing else can open a port.
        WebApplicationBuilder builder = WebApplication.CreateEmptyBuilder(new WebApplicationOptions());
        builder.Services.AddRoutingCore().AddSingleton<IHostLifetime, GatewayOwnsSignals>();
        builder.WebHost.UseKestrelCore().ConfigureKestrel(kestrel =>
        {
            kestrel.AddServerHeader = false;
            kestrel.Limits.MaxConcurrentConnections = MostConnections;
            kestrel.Limits.MaxRequestBodySize = 0;
            kestrel.Listen(config.Listen);
        });

        WebApplication app = builder.Build();
        app.Use((context, next) => AccessGuard.GuardAsync(context, config.Token, next));
        PageFiles.Map(app);
        page.Map(app);
        app.MapGet("/healthz", context =>
        {
            GatewayStatus now = status();
            context.Response.StatusCode = now.Healthy ? StatusCodes.Status200OK : StatusCodes.Status503ServiceUnavailable;
            return context.Response.WriteAsJsonAsync(now);
        });
        app.MapGet("/metrics", context =>
        {
            context.Response.ContentType = PrometheusPage.ContentType;
            return PrometheusPage.WriteAsync(status(), context.Response.Body, context.RequestAborted);
        });

        try
        {
            await app.StartAsync();
            return app;
        }
        catch (Exception error) when (error is IOException or SocketException)
        {
            await app.DisposeAsync();
            throw new IOException($"The gateway cannot listen on {config.Listen} ({error.GetBaseException().Message}). Change Listen in <Http>.", error);
        }
    }

    /// <summary>The default lifetime would take SIGTERM for itself, and stop serving while the gateway is still flushing.</summary>
    private sealed class GatewayOwnsSignals : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}
