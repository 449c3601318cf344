using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Reports.Page;
using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports;

/// <summary>What one or more runs say about which database to take.</summary>
public sealed class Report
{
    public const string FileName = "report.html";

    private readonly Comparison comparison;

    internal Report(IReadOnlyList<ResultsFile> files) => comparison = new Comparison(files);

    public Verdict Verdict => new(comparison);

    /// <param name="paths">Results folders, or the JSON files in them.</param>
    public static Report Load(IEnumerable<string> paths) => new([.. paths.Select(ResultsFile.Load)]);

    public static Report OfRun(BenchmarkResults results, string folder) =>
        new([new ResultsFile(results, Path.Combine(folder, ResultsJson.FileName))]);

    /// <summary>Compares the later results with the first.</summary>
    /// <exception cref="BadInputException">They have nothing in common that could be compared.</exception>
    public RegressionCheck CheckForRegressions(double percent) => new(comparison, percent);

    public void Save(string path) => File.WriteAllText(path, ReportPage.Render(comparison));
}
