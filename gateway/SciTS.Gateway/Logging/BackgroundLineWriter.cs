using System.Collections.Concurrent;
using static System.FormattableString;

namespace SciTS.Gateway.Logging;

/// <summary>
/// Writes lines on a thread of its own, so that a terminal on hold, or a pipe that nobody reads, holds up no value.
/// Lines that find its queue full are counted, and the count is written once there is room.
/// </summary>
public sealed class BackgroundLineWriter : IDisposable
{
    private const int MostLinesWaiting = 10_000;

    private static readonly TimeSpan TimeForLastLines = TimeSpan.FromSeconds(1);

    private readonly BlockingCollection<string> lines = new(MostLinesWaiting);
    private readonly TextWriter target;
    private readonly Thread thread;
    private int dropped;

    public BackgroundLineWriter(TextWriter target)
    {
        this.target = target;
        thread = new Thread(WriteAll) { IsBackground = true, Name = "log" };
        thread.Start();
    }

    public void WriteLine(string line)
    {
        lock (lines)
        {
            if (lines.IsAddingCompleted || !lines.TryAdd(line))
            {
                Interlocked.Increment(ref dropped);
            }
        }
    }

    public void Dispose()
    {
        lock (lines)
        {
            lines.CompleteAdding();
        }

        thread.Join(TimeForLastLines);
    }

    private void WriteAll()
    {
        foreach (string line in lines.GetConsumingEnumerable())
        {
            TryWrite(line);
            if (lines.Count == 0 && Interlocked.Exchange(ref dropped, 0) is > 0 and int count)
            {
                TryWrite(Invariant($"{count:N0} lines of this log were dropped, because nothing was reading it."));
            }
        }
    }

    private void TryWrite(string line)
    {
        try
        {
            target.WriteLine(line);
        }
        catch (IOException)
        {
            // The log may be on the very disk that is full, and the data matters more.
        }
    }
}
