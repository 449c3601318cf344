using SciTS.Gateway.Sources;

namespace SciTS.Web.Spectra;

/// <summary>Each channel's events a second, and the channels that stand out from the typical one.</summary>
/// <param name="Seconds">The latest stretch of the run, over which the rates were taken.</param>
/// <param name="Typical">The median rate of the channels that counted anything.</param>
/// <param name="CanJudge">Whether so many events came that a silent channel is no chance.</param>
internal sealed record ChannelRates(
    double Seconds, double[] Rates, double Typical, bool CanJudge, int[] Dead, int[] Weak, int[] Noisy)
{
    /// <summary>A working channel that expects this many events gets none twice in a billion times.</summary>
    private const int EnoughEvents = 20;

    private const int NotableFactor = 3;
    private const int NotableDeviations = 6;

    /// <param name="earlier">Null stands for the start of the run.</param>
    public static ChannelRates Between(Spectrum? earlier, Spectrum later)
    {
        double seconds = later.Seconds - (earlier?.Seconds ?? 0);
        double[] totals = later.ChannelCounts;
        double[] events = [.. totals.Select((total, channel) => total - (earlier?.ChannelCounts[channel] ?? 0))];
        double typical = MedianAboveZero(events);
        bool canJudge = typical >= EnoughEvents;
        bool canJudgeRun = MedianAboveZero(totals) >= EnoughEvents;

        // Counts scatter by their square root. The one added keeps single events from standing out.
        double chance = NotableDeviations * (Math.Sqrt(typical) + 1);
        double fewest = Math.Min(typical / NotableFactor, typical - chance);
        double most = Math.Max(typical * NotableFactor, typical + chance);
        return new ChannelRates(
            seconds,
            Array.ConvertAll(events, RateOf),
            RateOf(typical),
            canJudge,
            Dead: Channels(channel => (canJudge && events[channel] == 0) || (canJudgeRun && totals[channel] == 0)),
            Weak: Channels(channel => events[channel] > 0 && events[channel] < fewest),
            Noisy: Channels(channel => events[channel] > most));

        double RateOf(double count) => seconds > 0 ? count / seconds : 0;
        int[] Channels(Func<int, bool> holds) => [.. Enumerable.Range(0, events.Length).Where(holds)];
    }

    private static double MedianAboveZero(double[] counts)
    {
        double[] sorted = [.. counts.Where(count => count > 0).Order()];
        return sorted is [] ? 0 : sorted[(sorted.Length - 1) / 2];
    }
}
