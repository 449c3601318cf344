namespace SciTS.Archive.Output;

/// <summary>Holds the bytes that are not sent yet. Its position counts the sent ones too, as Parquet's offsets need.</summary>
internal sealed class SendBuffer : MemoryStream
{
    private long sent;

    public override long Position
    {
        get => sent + base.Position;
        set => throw new NotSupportedException();
    }

    public async Task SendAsync(Stream target, CancellationToken cancel)
    {
        await target.WriteAsync(GetBuffer().AsMemory(0, (int)Length), cancel);
        sent += Length;
        SetLength(0);
    }
}
