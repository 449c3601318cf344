namespace SciTS.Benchmark.Upstream.Verbs;

/// <summary>The clients of one step, numbered from 1.</summary>
internal sealed class ClientGroup<T>(int size, Func<int, T> create) : IAsyncDisposable
    where T : IAsyncDisposable
{
    private readonly T[] members = [.. Enumerable.Range(1, size).Select(create)];

    public T this[int index] => members[index];

    public async Task EachInTurnAsync(Func<T, Task> work)
    {
        foreach (T member in members)
        {
            await work(member);
        }
    }

    public Task AllAtOnceAsync(Func<T, int, Task> work) =>
        Task.WhenAll(members.Select((member, index) => Task.Run(() => work(member, index))));

    public async ValueTask DisposeAsync() => await EachInTurnAsync(member => member.DisposeAsync().AsTask());
}
