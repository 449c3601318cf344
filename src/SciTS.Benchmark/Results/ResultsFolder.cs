using System.Globalization;

namespace SciTS.Benchmark.Results;

public static class ResultsFolder
{
    private const int LongestName = 60;

    /// <summary>A folder under results/ that no earlier run has used.</summary>
    public static string New(string workloadName)
    {
        string name = string.Concat(workloadName.Take(LongestName).Select(c => char.IsLetterOrDigit(c) ? c : '-'));
        string folder = Path.Combine("results", $"{name}-{DateTime.UtcNow.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture)}");
        return Enumerable.Range(1, int.MaxValue).Select(n => n == 1 ? folder : $"{folder}-{n}").First(path => !Path.Exists(path));
    }
}
