using static System.FormattableString;

namespace SciTS.Gateway.Health;

internal static class CountText
{
    /// <param name="things">A plural that ends in s.</param>
    public static string Count(double number, string things) => Invariant($"{number:N0} {(number == 1 ? things[..^1] : things)}");

    public static string Recently(CounterTracker counter, string things) =>
        $"{Count(counter.Recent, things)} in the last 5 minutes";
}
