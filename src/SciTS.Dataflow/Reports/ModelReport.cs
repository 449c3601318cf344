using System.Reflection;
using System.Text.Encodings.Web;
using Fluid;
using SciTS.Core;
using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Reports;

/// <summary>One HTML file with its styles, scripts and plotly.js inside, so it opens offline.</summary>
public sealed class ModelReport
{
    /// <summary>Makes the folder now, so that no run is wasted on one that cannot be written.</summary>
    public ModelReport(string folder)
    {
        Path = System.IO.Path.Combine(folder, "report.html");
        try
        {
            Directory.CreateDirectory(folder);
            // An earlier report would pass for that of an interrupted run.
            File.Create(Path, bufferSize: 1, FileOptions.DeleteOnClose).Dispose();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new BadInputException($"--out {folder}: the report cannot be written there. {error.Message} Name another folder.");
        }
    }

    public string Path { get; }

    public void Save(Outcome outcome)
    {
        var page = new
        {
            outcome.Design,
            outcome.IsSustained,
            Duration = OutcomeText.Span(outcome.Design.Duration),
            OutcomeText = new OutcomeText(outcome),
            Charts = new TimeCharts(outcome).All.Select(chart => new { chart.Title, Spec = chart.ToJson() }),
            Elements = outcome.Design.Parameters.GroupBy(each => each.Element, (name, all) => new { Name = name, Parameters = all }),
            Style = Asset("model.css"),
            Script = Asset("model.js"),
            Plotly = Asset(".min.js", Assembly.Load("Plotly.NET")),
        };
        var context = new TemplateContext(page, new TemplateOptions { MemberAccessStrategy = new UnsafeMemberAccessStrategy() });
        File.WriteAllText(Path, new FluidParser().Parse(Asset("model.liquid")).Render(context, HtmlEncoder.Default));
    }

    private static string Asset(string ending, Assembly? assembly = null)
    {
        assembly ??= typeof(ModelReport).Assembly;
        string name = Array.Find(assembly.GetManifestResourceNames(), name => name.EndsWith(ending, StringComparison.Ordinal))!;
        using var reader = new StreamReader(assembly.GetManifestResourceStream(name)!);
        return reader.ReadToEnd();
    }
}
