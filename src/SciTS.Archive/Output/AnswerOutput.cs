using SciTS.Archive.Times;

namespace SciTS.Archive.Output;

/// <summary>Streams one table to a target, in a format. Fill in the head, then begin, write the rows and finish.</summary>
public sealed class AnswerOutput(IAnswerTarget target, OutputFormat format, TimeWriter times) : IDisposable
{
    private readonly SendBuffer buffer = new();
    private TableEncoder? encoder;
    private Stream? stream;
    private long steps;
    private bool hasRows;

    public AnswerHead Head { get; } = new(format);

    /// <summary>Set it if a limit has left rows out.</summary>
    public bool HasMore { get; set; }

    /// <summary>Rises with every sign of life. It is odd while the target's reader is being waited for.</summary>
    internal long Steps => Volatile.Read(ref steps);

    public void Begin(params Column[] columns) => encoder = format switch
    {
        OutputFormat.Csv => new CsvEncoder(buffer, columns, times),
        OutputFormat.Json => new JsonEncoder(buffer, columns, times, Head),
        _ => new ParquetEncoder(buffer, columns, times.Zone, Head),
    };

    public ValueTask WriteAsync(ReadOnlySpan<Cell> row, CancellationToken cancel)
    {
        encoder!.Add(row);
        hasRows = true;
        NoteProgress();
        return encoder.IsFull ? new ValueTask(FlushAsync(cancel)) : ValueTask.CompletedTask;
    }

    public async Task FinishAsync(CancellationToken cancel)
    {
        await encoder!.EndAsync(HasMore);
        await SendAsync(cancel);
    }

    public void Dispose()
    {
        (encoder as IDisposable)?.Dispose();
        buffer.Dispose();
    }

    /// <summary>The database has answered, though with nothing to write.</summary>
    internal void NoteProgress() => Volatile.Write(ref steps, steps + 2);

    /// <summary>Passes on the rows that came before a failure, if the target takes them. The format's end is left out.</summary>
    internal Task BreakOffAsync(CancellationToken cancel) =>
        hasRows && target.TakesPartialAnswer ? FlushAsync(cancel) : Task.CompletedTask;

    private async Task FlushAsync(CancellationToken cancel)
    {
        await encoder!.FlushAsync();
        await SendAsync(cancel);
    }

    private async Task SendAsync(CancellationToken cancel)
    {
        Volatile.Write(ref steps, steps + 1);
        stream ??= target.Begin(Head);
        await buffer.SendAsync(stream, cancel);
        Volatile.Write(ref steps, steps + 1);
    }
}
