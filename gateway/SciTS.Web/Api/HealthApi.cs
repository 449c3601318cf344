using System.Text.Json;
using System.Text.Json.Serialization;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Prometheus;
using SciTS.Gateway.Health;
using SciTS.Gateway.Hosting;

namespace SciTS.Web.Api;

/// <summary>/healthz and /metrics, which show the same snapshot in two forms.</summary>
internal static class HealthApi
{
    private static readonly JsonSerializerOptions Json =
        new(JsonSerializerDefaults.Web) { Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) } };

    public static void Map(WebApplication app, IGatewayView gateway)
    {
        app.MapGet("/healthz", context => SendHealthAsync(gateway.Status(), context.Response));
        app.MapGet("/metrics", context => SendMetricsAsync(gateway.Status(), context.Response, context.RequestAborted));
    }

    private static Task SendHealthAsync(GatewayStatus status, HttpResponse response)
    {
        response.StatusCode = status.Healthy ? StatusCodes.Status200OK : StatusCodes.Status503ServiceUnavailable;
        return response.WriteAsJsonAsync(status, Json);
    }

    /// <summary>From a registry of its own, so that all figures are of one moment and the ledger balances in them.</summary>
    private static Task SendMetricsAsync(GatewayStatus status, HttpResponse response, CancellationToken cancel)
    {
        CollectorRegistry registry = Metrics.NewCustomRegistry();
        MetricFactory metrics = Metrics.WithCustomRegistry(registry);
        foreach (StatusFigure figure in status.Figures())
        {
            Add(figure, metrics);
        }

        response.ContentType = "text/plain; version=0.0.4; charset=utf-8";
        return registry.CollectAndExportAsTextAsync(response.Body, cancel);
    }

    private static void Add(StatusFigure figure, MetricFactory metrics)
    {
        (string Name, string? Value)[] labels = [(figure.Scope, figure.Owner), figure.Label ?? default];
        string[] names = [.. labels.Where(label => label.Value is not null).Select(label => label.Name)];
        string[] values = [.. labels.Select(label => label.Value).OfType<string>()];
        string name = $"scits_{figure.Scope}_{figure.Name}";
        string help = $"The {figure.Scope}'s figure '{figure.Name}'; see docs/gateway.md.";
        if (figure.IsCounter)
        {
            metrics.CreateCounter(name + "_total", help, names).WithLabels(values).IncTo(figure.Value);
        }
        else
        {
            metrics.CreateGauge(name, help, names).WithLabels(values).Set(figure.Value);
        }
    }
}
