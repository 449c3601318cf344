using SciTS.Gateway.Sources;

namespace SciTS.Web.Spectra;

/// <summary>Keeps the last seconds' counts, so that a channel that fails late in a long run shows at once.</summary>
internal sealed class RateWindow
{
    private const int Seconds = 10;

    private readonly List<Spectrum> readings = [];

    /// <summary>Until there are two readings, the rates are those of the whole run.</summary>
    public ChannelRates Add(Spectrum latest)
    {
        if (readings is [.., Spectrum last] && !Continues(last, latest))
        {
            readings.Clear();
        }

        if (readings is [] || latest.Seconds > readings[^1].Seconds)
        {
            readings.Add(latest);
        }

        while (readings.Count > 2 && readings[1].Seconds <= latest.Seconds - Seconds)
        {
            readings.RemoveAt(0);
        }

        return ChannelRates.Between(readings.Count > 1 ? readings[0] : null, latest);
    }

    private static bool Continues(Spectrum earlier, Spectrum later) =>
        later.Seconds >= earlier.Seconds
        && later.ChannelCounts.Length == earlier.ChannelCounts.Length
        && later.ChannelCounts.Zip(earlier.ChannelCounts).All(counts => counts.First >= counts.Second);
}
