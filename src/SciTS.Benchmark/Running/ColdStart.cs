using System.Diagnostics;
using SciTS.Benchmark.Measuring;

namespace SciTS.Benchmark.Running;

/// <summary>Runs the user's command that empties the caches, and waits until the database is back.</summary>
/// <param name="command">It comes only from the command line, so running someone's workload file never runs a program.</param>
internal sealed class ColdStart(RunContext run, string command)
{
    private const double MostIdleCores = 0.2;

    private static readonly TimeSpan BetweenLogins = TimeSpan.FromMilliseconds(200);
    private static readonly TimeSpan Watching = TimeSpan.FromMilliseconds(100);

    /// <summary>Runs while the server is back and nothing is asked of it.</summary>
    private readonly LoadMeter unasked = run.NewMeter();

    public IEnumerable<string> Warnings => unasked.Stop() is { } load && load.ServerCpuSeconds > MostIdleCores * load.Seconds
        ? ["The server was still at work after the --cold command, which slows a query or refills the cache. "
            + "Turn off what it loads when it starts, or let the command wait for that."]
        : [];

    public async Task RunAsync(CancellationToken cancel)
    {
        await RunCommandAsync(cancel);
        await LogInAsync(cancel);
        unasked.Start();
        await Task.Delay(Watching, cancel);
        unasked.Stop();
    }

    private async Task LogInAsync(CancellationToken cancel)
    {
        long start = Stopwatch.GetTimestamp();
        while (true)
        {
            try
            {
                await run.Deadline.GetAsync(run.Database.InspectAsync, cancel);
                return;
            }
            catch (DatabaseException failure)
                when (failure.Fault == DatabaseFault.Unavailable && Stopwatch.GetElapsedTime(start) < run.Timeout)
            {
                await Task.Delay(BetweenLogins, cancel);
            }
        }
    }

    private async Task RunCommandAsync(CancellationToken cancel)
    {
        // Standard output is for results. The shell redirects it, since a pipe would stay open in a restarted server.
        ProcessStartInfo start = OperatingSystem.IsWindows()
            ? new ProcessStartInfo("cmd.exe", $"/s /c \"({command}) 1>&2\"")
            : new ProcessStartInfo("/bin/sh", ["-c", "exec 1>&2\n" + command]);
        start.Environment["SCITS_DATABASE"] = run.Database.Name;
        start.Environment["SCITS_NAME"] = run.Name;
        using Process process = Process.Start(start)!;
        try
        {
            await process.WaitForExitAsync(cancel).WaitAsync(run.Timeout, cancel);
        }
        catch (TimeoutException)
        {
            throw Failed($"was still running after {run.Timeout.TotalSeconds} s; if it needs longer, use --set Timeout=10m");
        }
        finally
        {
            process.Kill(entireProcessTree: !process.HasExited);
        }

        if (process.ExitCode != 0)
        {
            throw Failed($"ended with exit code {process.ExitCode}, so the queries would not be cold");
        }
    }

    private static DatabaseException Failed(string how) => new(DatabaseFault.Setup, $"The --cold command {how}.");
}
