using SciTS.Benchmark.Reports.Judging;
using SciTS.Configuration.Text;

namespace SciTS.Benchmark.Reports.Page.Sections;

internal static class Cells
{
    public static IEnumerable<string> Numbers(params double?[] figures) =>
        figures.Select(figure => figure is double value ? Figures.Number(value) : "–");

    public static string Check(Score score) => score.Flaw is null ? "verified" : $"⚠ {score.Flaw}";
}
