using SciTS.Gateway.Sources;

namespace SciTS.Web.Spectra;

/// <summary>The one connection to a receiver that all open pages share. It closes when none has asked for a while.</summary>
internal sealed class SpectrumFeed : IAsyncDisposable
{
    /// <summary>Less than the minute after which a server ends a silent session.</summary>
    private static readonly TimeSpan IdleLife = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(8);
    private static readonly TimeSpan PauseAfterFault = TimeSpan.FromSeconds(3);

    private readonly ISpectrumSource source;
    private readonly TimeProvider clock;
    private readonly ITimer idleTimer;
    private readonly SemaphoreSlim turn = new(1);
    private ISpectrumReader? reader;
    private RateWindow window = new();
    private (string Message, long At)? fault;

    public SpectrumFeed(ISpectrumSource source, TimeProvider clock)
    {
        (this.source, this.clock) = (source, clock);
        idleTimer = clock.CreateTimer(_ => _ = CloseInTurnAsync(), null, Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);
    }

    /// <param name="cancel">Ends only the wait for a turn, so that a page that leaves breaks no connection.</param>
    /// <exception cref="SourceException">There is no spectrum to be had.</exception>
    public async Task<(Spectrum Spectrum, ChannelRates Rates)> ReadAsync(int? channel, CancellationToken cancel)
    {
        await turn.WaitAsync(cancel);
        try
        {
            idleTimer.Change(IdleLife, Timeout.InfiniteTimeSpan);
            if (fault is (string message, long at) && clock.GetElapsedTime(at) < PauseAfterFault)
            {
                throw new SourceException(message);
            }

            Spectrum spectrum = await FetchAsync(channel);
            return (spectrum, window.Add(spectrum));
        }
        finally
        {
            turn.Release();
        }
    }

    public async ValueTask DisposeAsync()
    {
        await idleTimer.DisposeAsync();
        await CloseInTurnAsync();
    }

    private async Task<Spectrum> FetchAsync(int? channel)
    {
        using var deadline = new CancellationTokenSource(Patience, clock);
        try
        {
            reader ??= await source.OpenSpectrumAsync(deadline.Token);
            return await reader.ReadAsync(channel, deadline.Token);
        }
        catch (Exception error) when (error is SourceException or OperationCanceledException)
        {
            await CloseAsync();
            string message = error is SourceException ? error.Message : "The receiver does not answer.";
            fault = (message, clock.GetTimestamp());
            throw new SourceException(message, error);
        }
    }

    private async Task CloseInTurnAsync()
    {
        await turn.WaitAsync();
        try
        {
            await CloseAsync();
        }
        finally
        {
            turn.Release();
        }
    }

    private async Task CloseAsync()
    {
        ISpectrumReader? closing = reader;
        (reader, window) = (null, new RateWindow());
        if (closing is not null)
        {
            await closing.DisposeAsync();
        }
    }
}
