namespace SciTS.Release.Tests;

/// <summary>Runs a list's commands with bash in a folder of their own, with today's programs on PATH.</summary>
internal sealed class Terminal : IDisposable
{
    private const int Ports = 9;
    private const int LongestQuote = 4_000;

    private readonly TempFolder folder = new();
    private readonly Stack<(Step Step, ChildProcess Process)> started = [];
    private readonly (string Name, string? Value)[] environment;

    /// <param name="files">The folder whose files the commands find in theirs.</param>
    public Terminal(string files)
    {
        foreach (string file in Directory.GetFiles(files))
        {
            File.Copy(file, folder.PathOf(Path.GetFileName(file)));
        }

        string? usualPath = Environment.GetEnvironmentVariable("PATH");
        environment =
        [
            ("PATH", $"{Path.Combine(Pinned.Project, "Support")}:{NativePrograms.Folder}:{usualPath}"),
            ("SCITS_DLL", Path.Combine(AppContext.BaseDirectory, "scits.dll")),
            ("SCITS_BIN", NativePrograms.Folder),
            ("CHECKOUT", Repository.Root),
            ("CURL_HOME", folder.Path),
            ("no_proxy", "*"),
            .. Enumerable.Range(1, Ports).Select(number => ($"PORT{number}", $"{FreePort.Next()}")),
        ];
    }

    public async Task RunAsync(Step step)
    {
        string? fault = null;
        switch (step.Kind)
        {
            case StepKind.Run:
                fault = await FindFaultAsync(step);
                Assert.True(fault is null, fault);
                break;
            case StepKind.Repeat:
                await Eventually.TrueAsync(PassesAsync, () => fault!);
                break;
            case StepKind.Start:
                started.Push((step, Bash($"exec env {step.Command}")));
                break;
            case StepKind.Stop:
                await StopAllAsync();
                break;
        }

        async Task<bool> PassesAsync()
        {
            fault = await FindFaultAsync(step);
            return fault is null;
        }
    }

    /// <summary>Sends SIGTERM to each started program, the last one first. Each must exit with 0.</summary>
    public async Task StopAllAsync()
    {
        while (started.TryPeek(out (Step Step, ChildProcess Process) last))
        {
            if (!last.Process.HasExited)
            {
                last.Process.Signal(ChildProcess.SigTerm);
            }

            await AssertEndsWellAsync(last.Step, last.Process);
            started.Pop().Process.Dispose();
        }
    }

    public void Dispose()
    {
        foreach ((_, ChildProcess process) in started)
        {
            process.Dispose();
        }

        folder.Dispose();
    }

    private static async Task AssertEndsWellAsync(Step step, ChildProcess process)
    {
        Finished result = await process.FinishAsync();
        Assert.True(result.ExitCode == 0, Describe(step, $"The exit code is {result.ExitCode}, not 0.", result));
    }

    private static string Describe(Step step, string fault, Finished result) =>
        $"{step.Place}: {step.Command}\n{fault}\n{result.Errors}\n{string.Concat(result.Output.Take(LongestQuote))}";

    private ChildProcess Bash(string command) => new("bash", ["-euo", "pipefail", "-c", command], folder.Path, environment);

    private async Task<string?> FindFaultAsync(Step step)
    {
        // Nobody should wait for a program that has refused its options.
        foreach ((Step start, ChildProcess ended) in started.Where(each => each.Process.HasExited))
        {
            await AssertEndsWellAsync(start, ended);
        }

        using ChildProcess process = Bash(step.Command);
        Finished result = await process.FinishAsync();
        return step.Expected.FindFault(result) is string fault ? Describe(step, fault, result) : null;
    }
}
