using System.Runtime.InteropServices;
using SciTS.Archive.Output;

namespace SciTS.Cli.Output;

/// <summary>An answer on standard output, with its notes on standard error.</summary>
internal sealed class StandardOutput : IAnswerTarget, IDisposable
{
    private readonly Stream stream = Console.OpenStandardOutput();

    public bool HasBegun { get; private set; }

    public bool TakesPartialAnswer => true;

    /// <summary>.NET's console hides a closed pipe from whoever writes.</summary>
    public bool IsClosed
    {
        get
        {
            const short ErrorOrHangUp = 0x8 | 0x10;
            var standardOutput = new PollEntry { Descriptor = 1 };
            return !OperatingSystem.IsWindows() && Poll(ref standardOutput, 1, 0) > 0
                && (standardOutput.Happened & ErrorOrHangUp) != 0;
        }
    }

    public Stream Begin(AnswerHead head)
    {
        Messages.Notes(head.Notes);
        HasBegun = true;
        return stream;
    }

    /// <summary>CSV has no end that could be missed, and a pipe hides the exit code. An open quote makes readers fail.</summary>
    public void SpoilCsv() => stream.Write("\"The output is incomplete.\n"u8);

    public void Dispose() => stream.Dispose();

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
