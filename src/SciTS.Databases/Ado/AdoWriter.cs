namespace SciTS.Databases.Ado;

/// <summary>A connection that is bound to one table.</summary>
internal sealed class AdoWriter(AdoConnection connection, Func<SampleBatch, CancellationToken, Task> write) : ISampleWriter
{
    public Task WriteAsync(SampleBatch batch, CancellationToken cancel) => write(batch, cancel);

    public ValueTask DisposeAsync() => connection.DisposeAsync();
}
