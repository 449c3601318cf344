namespace SciTS.Archive.Output;

/// <summary>Turns rows into the bytes of one format, in a buffer that its owner empties.</summary>
internal abstract class TableEncoder
{
    protected const int BufferSize = 32 * 1024;

    public abstract bool IsFull { get; }

    public abstract void Add(ReadOnlySpan<Cell> row);

    /// <summary>Moves all the rows that were added into the buffer.</summary>
    public abstract Task FlushAsync();

    /// <summary>Writes the end, by which a reader of JSON or Parquet knows that the answer is whole.</summary>
    /// <param name="hasMore">Whether a limit has left rows out.</param>
    public abstract Task EndAsync(bool hasMore);
}
