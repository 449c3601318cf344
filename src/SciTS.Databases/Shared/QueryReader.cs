using System.Runtime.ExceptionServices;

namespace SciTS.Databases;

/// <summary>Keeps the caller's callback apart from the driver: what it throws is not the database's fault.</summary>
internal abstract class QueryReader : IQueryReader
{
    public abstract string TextOf(Query query);

    public async Task ReadAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        using var delivery = new Delivery(onRow, cancel);
        try
        {
            await ReadRowsAsync(query, delivery.HandOver, delivery.Stopped);
        }
        catch (Exception)
        {
            delivery.ThrowIfCallbackFailed();
            cancel.ThrowIfCancellationRequested();
            throw;
        }
    }

    public abstract ValueTask DisposeAsync();

    protected abstract Task ReadRowsAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel);

    /// <summary>Once disposed it hands over nothing, even if an abandoned driver call still decodes rows.</summary>
    private sealed class Delivery : IDisposable
    {
        private readonly Action<AnswerRow> onRow;
        private readonly CancellationTokenSource stop;
        private ExceptionDispatchInfo? failure;

        public Delivery(Action<AnswerRow> onRow, CancellationToken cancel)
        {
            this.onRow = onRow;
            stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
            Stopped = stop.Token;
        }

        public CancellationToken Stopped { get; }

        public void HandOver(AnswerRow row)
        {
            lock (stop)
            {
                Stopped.ThrowIfCancellationRequested();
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

        public void ThrowIfCallbackFailed() => failure?.Throw();

        public void Dispose()
        {
            lock (stop)
            {
                stop.Dispose();
            }
        }
    }
}
