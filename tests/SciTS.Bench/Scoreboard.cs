using SciTS.Configuration.Text;

namespace SciTS.Bench;

/// <summary>Prints each figure beside its target.</summary>
internal sealed class Scoreboard
{
    public bool AnyMissed { get; private set; }

    public static double Median(IEnumerable<double> values)
    {
        double[] sorted = [.. values.Order()];
        return (sorted[(sorted.Length - 1) / 2] + sorted[sorted.Length / 2]) / 2;
    }

    public void AtLeast(double target, string what, double value, string detail = "") =>
        Print(what, value, $">= {target}", value >= target, detail);

    public void AtMost(double target, string what, double value, string detail = "") =>
        Print(what, value, $"<= {target}", value <= target, detail);

    private void Print(string what, double value, string target, bool met, string detail)
    {
        AnyMissed |= !met;
        Console.WriteLine($"{what,-52} {Figures.Number(value),9}  {target,-10} {(met ? "met   " : "MISSED")}  {detail}");
    }
}
