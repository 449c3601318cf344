namespace SciTS.Core;

/// <summary>One connection that writes one batch at a time. After a failure, open a new one.</summary>
public interface ISampleWriter : IAsyncDisposable
{
    /// <summary>Encodes and sends the batch, and returns once the database has acknowledged all of it.</summary>
    Task WriteAsync(SampleBatch batch, CancellationToken cancel);
}
