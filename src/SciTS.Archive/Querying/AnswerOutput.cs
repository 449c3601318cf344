using System.Runtime.InteropServices;
using System.Text;
using SciTS.Recordings;

namespace SciTS.Archive.Querying;

/// <summary>
/// The CSV on standard output. The header waits for the first row, so that a query that fails at once prints
/// nothing.
/// </summary>
internal sealed class AnswerOutput(params string[] header) : IDisposable
{
    private const int BufferSize = 32 * 1024;

    private CsvOutput? csv;
    private long steps;

    /// <summary>Rises before and after each row, so it is odd while one is being written.</summary>
    public long Steps => Volatile.Read(ref steps);

    public bool HasRows => csv is not null;

    /// <summary>Whether the reader of a pipe, such as head, has gone. .NET's console hides that from whoever writes.</summary>
    public static bool IsClosed
    {
        get
        {
            const short ErrorOrHangUp = 0x8 | 0x10;
            var standardOutput = new PollEntry { Descriptor = 1 };
            return !OperatingSystem.IsWindows() && Poll(ref standardOutput, 1, 0) > 0
                && (standardOutput.Happened & ErrorOrHangUp) != 0;
        }
    }

    private CsvOutput Csv =>
        csv ??= new CsvOutput(new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false), BufferSize), header);

    /// <summary>A callback that prints each row that it is given.</summary>
    public Action<T> Printing<T>(Func<CsvOutput, T, CsvOutput> fields) => row =>
    {
        Volatile.Write(ref steps, steps + 1);
        fields(Csv, row).EndRow();
        Volatile.Write(ref steps, steps + 1);
    };

    /// <summary>The database has answered, though with nothing to print.</summary>
    public void NoteProgress() => Volatile.Write(ref steps, steps + 2);

    public void Finish() => Csv.Flush();

    public void Dispose() => csv?.Dispose();

    [DllImport("libc", EntryPoint = "poll")]
    private static extern int Poll(ref PollEntry entry, nuint count, int milliseconds);

    [StructLayout(LayoutKind.Sequential)]
    private struct PollEntry
    {
        public int Descriptor;
        public short Wanted;
        public short Happened;
    }
}
