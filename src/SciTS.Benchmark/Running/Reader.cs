using SciTS.Benchmark.Measuring;

namespace SciTS.Benchmark.Running;

/// <summary>A reading client, with room for one answer.</summary>
internal sealed class Reader(RunContext run, int number) : IAsyncDisposable
{
    public Client<IQueryReader> Client { get; } = new(number, token => run.Database.OpenReaderAsync(SampleTable.Benchmark, token), run.Deadline);

    public List<AnswerRow> Answer { get; } = [];

    /// <summary>The text of the last query.</summary>
    public string Text { get; private set; } = "";

    public async Task<Operation> AskAsync(Query query, CancellationToken cancel)
    {
        Answer.Clear();
        IQueryReader? used = null;
        Operation operation = await Client.TimeAsync((reader, token) => (used = reader).ReadAsync(query, Answer.Add, token), cancel);
        Text = operation.Failure is null ? used!.TextOf(query) : "";
        return operation;
    }

    public ValueTask DisposeAsync() => Client.DisposeAsync();
}
