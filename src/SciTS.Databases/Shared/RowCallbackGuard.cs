using System.Runtime.ExceptionServices;

namespace SciTS.Databases.Shared;

/// <summary>
/// Keeps the caller's callback apart from the driver: what it throws is not the database's fault. Once the read has
/// ended it hands over nothing, even if an abandoned driver call still decodes rows.
/// </summary>
internal sealed class RowCallbackGuard<T> : IDisposable
{
    private readonly Action<T> onRow;
    private readonly CancellationTokenSource stop;
    private readonly CancellationToken stopped;
    private ExceptionDispatchInfo? failure;

    private RowCallbackGuard(Action<T> onRow, CancellationToken cancel)
    {
        this.onRow = onRow;
        stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        stopped = stop.Token;
    }

    public static async Task RunAsync(Func<Action<T>, CancellationToken, Task> read, Action<T> onRow, CancellationToken cancel)
    {
        using var relay = new RowCallbackGuard<T>(onRow, cancel);
        try
        {
            await read(relay.HandOver, relay.stopped);
        }
        catch (Exception)
        {
            relay.failure?.Throw();
            cancel.ThrowIfCancellationRequested();
            throw;
        }
    }

    public void Dispose()
    {
        lock (stop)
        {
            stop.Dispose();
        }
    }

    private void HandOver(T row)
    {
        lock (stop)
        {
            stopped.ThrowIfCancellationRequested();
            try
            {
                onRow(row);
            }
            catch (Exception error)
            {
                failure = ExceptionDispatchInfo.Capture(error);
                _ = stop.CancelAsync();
                throw;
            }
        }
    }
}
