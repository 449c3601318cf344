namespace SciTS.Gateway.Sources;

/// <summary>A source whose server may be a receiver. Its spectrum is read for the page, and is not recorded.</summary>
public interface ISpectrumSource : ISource
{
    /// <summary>Makes a connection of its own, beside the one that is being recorded.</summary>
    /// <exception cref="SourceException">It cannot.</exception>
    Task<ISpectrumReader> OpenSpectrumAsync(CancellationToken cancel);
}

public interface ISpectrumReader : IAsyncDisposable
{
    /// <param name="channel">The one whose own spectrum is wanted too.</param>
    /// <exception cref="SourceException">The connection has failed, or the server publishes no spectrum.</exception>
    Task<Spectrum> ReadAsync(int? channel, CancellationToken cancel);
}

/// <summary>What a receiver has counted since the start of its run.</summary>
/// <param name="Seconds">The time of the run at which the counts were taken.</param>
/// <param name="BinWidth">How many of the histogram's bins each point of a spectrum adds up.</param>
/// <param name="Summed">Of all channels. Empty if the run fills no histogram.</param>
/// <param name="OfChannel">Empty unless a channel that has a spectrum was asked for.</param>
public sealed record Spectrum(double Seconds, double[] ChannelCounts, double BinWidth, double[] Summed, double[] OfChannel);
