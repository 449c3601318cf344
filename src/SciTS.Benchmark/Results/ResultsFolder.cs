using System.Globalization;

namespace SciTS.Benchmark.Results;

public static class ResultsFolder
{
    private const int LongestName = 60;

    /// <summary>A folder under results/ that no earlier run has used.</summary>
    public static string New(string workloadName)
    {
        string name = string.Concat(workloadName.Take(LongestName).Select(c => char.IsLetterOrDigit(c) ? c : '-'));
        string time = DateTime.UtcNow.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
        string first = Path.Combine("results", $"{name}-{time}");
        string folder = first;
        for (int number = 2; Path.Exists(folder); number++)
        {
            folder = $"{first}-{number}";
        }

        return folder;
    }
}
