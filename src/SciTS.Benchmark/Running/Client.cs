using System.Diagnostics;
using SciTS.Benchmark.Measuring;

namespace SciTS.Benchmark.Running;

/// <summary>
/// Times operations on its own connection. A failed operation is never repeated; the next one gets a new connection.
/// </summary>
internal sealed class Client<TConnection>(int number, Func<CancellationToken, Task<TConnection>> open, Deadline deadline)
    : IAsyncDisposable
    where TConnection : class, IAsyncDisposable
{
    private TConnection? connection;

    public async Task ConnectAsync(CancellationToken cancel) => connection ??= await deadline.GetAsync(open, cancel);

    public async Task<Operation> TimeAsync(Func<TConnection, CancellationToken, Task> call, CancellationToken cancel)
    {
        long start = Stopwatch.GetTimestamp();
        try
        {
            await ConnectAsync(cancel);
            start = Stopwatch.GetTimestamp();
            await deadline.RunAsync(token => call(connection!, token), cancel);
            return new Operation(number, start, Stopwatch.GetTimestamp(), null);
        }
        catch (DatabaseException failure)
        {
            var operation = new Operation(number, start, Stopwatch.GetTimestamp(), failure);
            await DisconnectAsync();
            return operation;
        }
    }

    public ValueTask DisconnectAsync() => Interlocked.Exchange(ref connection, null)?.DisposeAsync() ?? ValueTask.CompletedTask;

    public ValueTask DisposeAsync() => DisconnectAsync();
}
