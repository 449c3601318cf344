using System.ComponentModel;
using System.Diagnostics;

namespace SciTS.Cli.Demo;

/// <summary>A program of the demo. The kernel kills it when the thread that started it ends, however that ends.</summary>
internal sealed class DemoProcess : IDisposable
{
    private const int Signalled = 128;

    /// <summary>
    /// In a session of its own, Ctrl-C does not reach it before the gateway has stopped. The shell covers the instant in
    /// which the parent could die before setpriv has asked to be told.
    /// </summary>
    private static readonly string[] Leash =
        ["setpriv", "--pdeathsig", "KILL", "sh", "-c", """test "$PPID" = "$0" && exec "$@" """, $"{Environment.ProcessId}"];

    private readonly string name;
    private readonly Process process;
    private string lastWords = "";

    public DemoProcess(string path, string arguments, string folder)
    {
        name = Path.GetFileName(path);
        var start =
            new ProcessStartInfo("setsid", [.. Leash, path, .. arguments.Split(' ', StringSplitOptions.RemoveEmptyEntries)])
            {
                WorkingDirectory = folder,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
        try
        {
            process = Process.Start(start)!;
        }
        catch (Win32Exception error)
        {
            throw new IOException("The demo needs Linux, with setsid and setpriv. Install util-linux.", error);
        }

        process.ErrorDataReceived += (_, line) => lastWords = line.Data ?? lastWords;
        process.BeginErrorReadLine();
        process.BeginOutputReadLine();
    }

    /// <returns>Null while it runs.</returns>
    public string? HowItEnded()
    {
        if (!process.HasExited)
        {
            return null;
        }

        process.WaitForExit();
        return process.ExitCode > Signalled
            ? $"{name} ended by signal {process.ExitCode - Signalled}."
            : $"{name} ended with exit code {process.ExitCode}. {lastWords}".TrimEnd();
    }

    /// <summary>It writes nothing that is kept, so it gets no time to finish.</summary>
    public void Dispose()
    {
        process.Kill();
        process.WaitForExit();
        process.Dispose();
    }
}
