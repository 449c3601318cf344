using SciTS.Benchmark.Results;
using SciTS.Benchmark.SystemMetrics;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>The results of one workload, and where they lie.</summary>
internal sealed class ResultsFile(BenchmarkResults results, string path, string name)
{
    public BenchmarkResults Results => results;

    /// <summary>That of its source, which all its parts share.</summary>
    public string Name => name;

    /// <summary>Tells it from the other parts of its source too.</summary>
    public string Title =>
        $"the workload {results.Workload.Name} with {Phrases.Count(results.Workload.Data.Sensors, "sensor")}, from {name}";

    public string FullPath { get; } = Path.GetFullPath(path);

    public StepParameters Parameters { get; } = new(results.Workload);

    /// <summary>One for each run.</summary>
    public SystemHistory[] ReadSystemHistories() =>
        SystemHistory.Read(Path.Combine(Path.GetDirectoryName(FullPath)!, SystemCsv.FileName), results.Runs);
}
