using SciTS.Core;
using SciTS.Dataflow.Results;
using SciTS.Reporting;

namespace SciTS.Dataflow.Reports;

/// <summary>The page that shows an outcome, with its plots and its design.</summary>
public sealed class ModelReport
{
    private static readonly OfflinePage Page = new(typeof(ModelReport).Assembly, "model");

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
            throw new BadInputException(
                $"--out {folder}: the report cannot be written there. {error.Message} Name another folder.");
        }
    }

    public string Path { get; }

    public void Save(Outcome outcome)
    {
        var content = new
        {
            outcome.Design,
            outcome.IsSustained,
            Duration = OutcomeText.Span(outcome.Design.Duration),
            OutcomeText = new OutcomeText(outcome),
            Charts = new TimeCharts(outcome).All,
            Elements = outcome.Design.Parameters
                .GroupBy(each => each.Element, (name, all) => new { Name = name, Parameters = all }),
        };
        File.WriteAllText(Path, Page.Render($"{outcome.Design.Name} · SciTS dataflow model", content));
    }
}
