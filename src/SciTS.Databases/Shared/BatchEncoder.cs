namespace SciTS.Databases.Shared;

/// <summary>Turns batches into the bytes that a server takes, in one buffer that grows to fit and is then reused.</summary>
internal abstract class BatchEncoder
{
    // Not from a shared pool: a cancelled write may still be reading it after its writer is gone.
    private byte[] buffer = [];

    /// <returns>Bytes that stay valid until the next call.</returns>
    public ArraySegment<byte> Encode(SampleBatch batch)
    {
        int room = MaxLength(batch.Count);
        if (room > buffer.Length)
        {
            buffer = GC.AllocateUninitializedArray<byte>(Math.Max(room, buffer.Length + (buffer.Length / 2)));
        }

        return new ArraySegment<byte>(buffer, 0, Write(batch, buffer));
    }

    protected abstract int MaxLength(int rows);

    /// <returns>The number of bytes written.</returns>
    protected abstract int Write(SampleBatch batch, Span<byte> output);
}
