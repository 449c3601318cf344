namespace SciTS.Databases.InfluxDb;

internal sealed class InfluxWriter(InfluxSession session, SampleTable table) : ISampleWriter
{
    private readonly LineEncoder encoder = new(table);

    // InfluxDB 2.x and 3 refuse an empty body.
    public Task WriteAsync(SampleBatch batch, CancellationToken cancel) =>
        batch.Count == 0 ? Task.CompletedTask : session.WriteAsync(encoder.Encode(batch), cancel);

    public ValueTask DisposeAsync()
    {
        session.Dispose();
        return ValueTask.CompletedTask;
    }
}
