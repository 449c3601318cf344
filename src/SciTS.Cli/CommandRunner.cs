using System.CommandLine;
using System.Runtime.InteropServices;
using SciTS.Benchmark.Running;
using SciTS.Cli.Commands;
using SciTS.Cli.Output;

namespace SciTS.Cli;

/// <summary>What every command shares: signals, and turning failures into sentences and exit codes.</summary>
internal static class CommandRunner
{
    public static async Task<ExitCode> RunAsync(RootCommand root, string[] args)
    {
        using var interruption = new CancellationTokenSource();
        using var onCtrlC = PosixSignalRegistration.Create(PosixSignal.SIGINT, Interrupt);
        using var onTerminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Interrupt);
        try
        {
            var parsing = new ParserConfiguration { ResponseFileTokenReplacer = null };
            ParseResult parsed = root.Parse(args is [] ? ["--help"] : args, parsing);
            if (parsed.Errors.Count > 0)
            {
                throw new BadInputException([.. UsageErrors.Explain(parsed)]);
            }

            var configuration = new InvocationConfiguration
            {
                EnableDefaultExceptionHandler = false,
                ProcessTerminationTimeout = null,
            };
            return (ExitCode)await parsed.InvokeAsync(configuration, interruption.Token);
        }
        catch (OperationCanceledException) when (interruption.IsCancellationRequested)
        {
            return ExitCode.Interrupted;
        }
        catch (Exception error) when (error
            is BadInputException or PreflightException or DatabaseException or IOException or UnauthorizedAccessException)
        {
            Messages.Error(error.Message.Split(Environment.NewLine));
            return error is BadInputException ? ExitCode.BadInput : ExitCode.Failed;
        }

        // The first signal lets the command save its work. A second one ends the process.
        void Interrupt(PosixSignalContext signal)
        {
            signal.Cancel = !interruption.IsCancellationRequested;
            _ = interruption.CancelAsync();
        }
    }
}
