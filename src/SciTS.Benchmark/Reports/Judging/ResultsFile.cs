using SciTS.Benchmark.Results;
using SciTS.Benchmark.SystemMetrics;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>The results of one <c>scits run</c>, and where they lie.</summary>
internal sealed class ResultsFile(BenchmarkResults results, string path)
{
    private readonly string folder = Path.GetDirectoryName(Path.GetFullPath(path))!;

    public BenchmarkResults Results => results;

    /// <summary>Not the whole path, since reports get passed on.</summary>
    public string Name => Path.GetFileName(path) is var name && name == ResultsJson.FileName ? Path.GetFileName(folder) : name;

    /// <param name="path">A results folder, or the JSON file in it.</param>
    public static ResultsFile Load(string path)
    {
        string file = Directory.Exists(path) ? Path.Combine(path, ResultsJson.FileName) : path;
        return new ResultsFile(ResultsJson.Load(file), file);
    }

    /// <summary>One for each run.</summary>
    public SystemHistory[] ReadSystemHistories() => SystemHistory.Read(Path.Combine(folder, SystemCsv.FileName), results.Runs);
}
