namespace SciTS.Gateway.Sources;

/// <summary>Keeps one source connected, and can stop it alone. This is the only place that reconnects.</summary>
public sealed class SourceRunner : IDisposable
{
    /// <summary>A connection that ends sooner counts as a failed attempt, so the pauses keep growing.</summary>
    private static readonly TimeSpan ShortestSuccess = TimeSpan.FromSeconds(1);

    private readonly CancellationTokenSource stop = new();

    /// <summary>Starts the source.</summary>
    public SourceRunner(ISource source, ISourceOutlet outlet)
    {
        CancellationToken token = stop.Token;
        Completion = Task.Run(() => RunAsync(source, outlet, token));
    }

    /// <summary>Completes once the source is stopped and has published all that it held. Only a bug makes it fail.</summary>
    public Task Completion { get; }

    public void Stop() => stop.Cancel();

    public void Dispose() => stop.Dispose();

    private static async Task RunAsync(ISource source, ISourceOutlet outlet, CancellationToken stop)
    {
        var backoff = new Backoff(outlet.Clock);
        while (!stop.IsCancellationRequested)
        {
            string problem = await ReadUntilFaultAsync(source, outlet, stop);
            if (stop.IsCancellationRequested)
            {
                return;
            }

            if (outlet.Status.UpTime > ShortestSuccess)
            {
                backoff.Reset();
            }

            outlet.Status.Down(problem);
            await backoff.WaitAsync(stop);
        }
    }

    private static async Task<string> ReadUntilFaultAsync(ISource source, ISourceOutlet outlet, CancellationToken stop)
    {
        try
        {
            await source.ReadAsync(outlet, stop);
            return "The connection has ended.";
        }
        catch (SourceException fault)
        {
            return fault.Message;
        }
        catch (OperationCanceledException stopped) when (stop.IsCancellationRequested)
        {
            return stopped.Message;
        }
    }
}
