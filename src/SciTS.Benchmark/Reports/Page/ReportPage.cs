using System.Reflection;
using System.Text.Encodings.Web;
using Fluid;
using Fluid.Values;
using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Reports.Page.Plotting;
using SciTS.Benchmark.Reports.Page.Sections;

namespace SciTS.Benchmark.Reports.Page;

/// <summary>Fills in report.liquid. Styles, scripts and plotly.js all go into the page, so it opens offline.</summary>
internal static class ReportPage
{
    private static readonly Assembly Own = typeof(ReportPage).Assembly;

    public static string Render(Comparison comparison)
    {
        var palette = new Palette(comparison.Contenders);
        var plotter = new Plotter(palette);
        var ingestion = new IngestionSections(comparison, plotter);
        var system = new SystemSections(comparison, plotter);
        var latency = new LatencySections(comparison, plotter);
        ReportSection[] sections =
        [
            .. MethodSections.Warnings(comparison),
            ingestion.LatencyByBatchSize(),
            ingestion.RateByClients(),
            system.LoadByClients(),
            ingestion.RateByTableSize(),
            system.LoadOverTime(),
            latency.Queries(),
            latency.Mixed(),
        ];

        var options = new TemplateOptions { MemberAccessStrategy = new UnsafeMemberAccessStrategy() };
        options.Filters.AddFilter("spec", (chart, _, _) => new StringValue(((Chart)chart.ToObjectValue()).ToJson()));
        var page = new
        {
            Title = Phrases.List(comparison.Files.Select(file => file.Results.Workload.Name).Distinct()),
            Subtitle = MethodSections.Summary(comparison),
            Verdict = new Verdict(comparison),
            Scoreboard = new Scoreboard(comparison, palette),
            Sections = sections.OrderBy(section => !section.HasContent).Append(MethodSections.Method(comparison)),
            Style = Resource(Own, "report.css"),
            Script = Resource(Own, "report.js"),
            // Plotly.NET is here for its copy of plotly.js, which spares the build both npm and a vendored file.
            Plotly = Resource(Assembly.Load("Plotly.NET"), ".min.js"),
        };
        return new FluidParser().Parse(Resource(Own, "report.liquid")).Render(new TemplateContext(page, options), HtmlEncoder.Default);
    }

    private static string Resource(Assembly assembly, string ending)
    {
        string name = assembly.GetManifestResourceNames().Single(name => name.EndsWith(ending, StringComparison.Ordinal));
        using var reader = new StreamReader(assembly.GetManifestResourceStream(name)!);
        return reader.ReadToEnd();
    }
}
