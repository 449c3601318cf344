namespace SciTS.Databases.Shared;

internal abstract class QueryReader : IQueryReader
{
    public abstract string TextOf(Query query);

    public Task ReadAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel) =>
        RowCallbackGuard<AnswerRow>.RunAsync((relay, stop) => ReadRowsAsync(query, relay, stop), onRow, cancel);

    public abstract ValueTask DisposeAsync();

    protected abstract Task ReadRowsAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel);
}
