using Prometheus;
using SciTS.Gateway.Health;

namespace SciTS.Web.Api;

internal static class PrometheusPage
{
    public const string ContentType = "text/plain; version=0.0.4; charset=utf-8";

    /// <summary>From a registry of its own, so that all figures are of one moment and the ledger balances in them.</summary>
    public static Task WriteAsync(GatewayStatus status, Stream page, CancellationToken cancel)
    {
        CollectorRegistry registry = Metrics.NewCustomRegistry();
        MetricFactory metrics = Metrics.WithCustomRegistry(registry);
        foreach (StatusFigure figure in status.Figures())
        {
            (string Name, string? Value)[] labels = [.. new[] { (figure.Scope, figure.Owner), ("reason", figure.Reason) }.Where(label => label.Item2 is not null)];
            string[] names = [.. labels.Select(label => label.Name)];
            string[] values = [.. labels.Select(label => label.Value!)];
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

        return registry.CollectAndExportAsTextAsync(page, cancel);
    }
}
