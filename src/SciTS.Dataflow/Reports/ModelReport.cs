using SciTS.Core;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Results;
using SciTS.Reporting;

namespace SciTS.Dataflow.Reports;

/// <summary>The page that shows a run or a sweep, with its plots and its design.</summary>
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

    public void Save(Outcome outcome) => Write(outcome.Design, new
    {
        Subject = $"{OutcomeText.Span(outcome.Design.Duration)} simulated · seed {outcome.Design.Seed}",
        outcome.IsSustained,
        Text = new OutcomeText(outcome),
        Charts = new TimeCharts(outcome).All,
        Elements = ByElement(outcome.Design.Parameters),
    });

    public void Save(SweepOutcome result) => Write(result.Outcomes[0].Design, new
    {
        Subject = $"a sweep of {result.Outcomes.Count} runs",
        IsSweep = true,
        IsSustained = result.Outcomes.Any(outcome => outcome.IsSustained),
        Text = new SweepText(result),
        Charts = new SweepCharts(result).All,
        Elements = ByElement(result.Sweep.Points
            .SelectMany(point => point.Design.Parameters)
            .GroupBy(each => (each.Element, each.Name), (_, same) => WithAllValues(same))),
    });

    private static Parameter WithAllValues(IEnumerable<Parameter> same) =>
        same.First() with { Value = string.Join(", ", same.Select(each => each.Value).Distinct()) };

    private static IEnumerable<object> ByElement(IEnumerable<Parameter> parameters) =>
        parameters.GroupBy(each => each.Element, (name, all) => new { Name = name, Parameters = all });

    private void Write(Design design, object content) =>
        File.WriteAllText(Path, Page.Render($"{design.Name} · SciTS dataflow model", content));
}
