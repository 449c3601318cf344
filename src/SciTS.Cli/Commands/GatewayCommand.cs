using System.CommandLine;
using SciTS.Cli.Serving;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Logging;

namespace SciTS.Cli.Commands;

internal sealed class GatewayCommand : Command
{
    private readonly Argument<string> path = new("CONFIG") { Description = "The gateway's XML file." };
    private readonly Option<bool> check = new("--check")
    {
        Description = "Validates the config and tries each connection, but stores nothing.",
    };

    private readonly Option<string[]> forget = new("--forget")
    {
        HelpName = "NAME",
        Description = "Gives up the spooled rows of a database that is not in the config any more.",
    };

    public GatewayCommand()
        : base("gateway", "Stream OPC UA and Glances values into databases, through a crash-safe spool.")
    {
        Add(path);
        Add(check);
        Add(forget);
        SetAction(async (parsed, cancel) => (int)await RunAsync(parsed, cancel));
    }

    private async Task<ExitCode> RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        GatewayConfig config = GatewayService.ReadConfig(parsed.GetRequiredValue(path));
        if (!parsed.GetValue(check))
        {
            using var lines = new BackgroundLineWriter(Console.Error);
            using var logs = new ThrottledLog(lines.WriteLine, TimeProvider.System);
            // A signal is how a service is meant to end, so it is no interruption.
            await GatewayService.RunAsync(config, parsed.GetValue(forget) ?? [], logs, cancel);
            return ExitCode.Done;
        }

        CheckResult[] results = await GatewayCheck.RunAsync(config, cancel);
        foreach (CheckResult result in results)
        {
            Console.WriteLine($"{(result.Passed ? "ok    " : "FAILED")} {result.Name}: {result.Message}");
        }

        return Array.TrueForAll(results, result => result.Passed) ? ExitCode.Done : ExitCode.Failed;
    }
}
