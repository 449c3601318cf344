using System.CommandLine;
using SciTS.Cli.Demo;
using SciTS.Gateway.Logging;

namespace SciTS.Cli.Commands;

internal sealed class DemoCommand : Command
{
    private readonly Option<bool> faults =
        new("--faults") { Description = "Loses packets and warms the cold plate, for 15 s of every minute." };
    private readonly Flag<int> port = new(
        "--port", "PORT", "The page's port; by default 9480, or a free one.", Configuration.Text.Parse.Count(1, ushort.MaxValue));

    public DemoCommand()
        : base("demo", "Run a simulated experiment with the gateway and its live page, until Ctrl-C.")
    {
        Add(faults);
        Add(port);
        SetAction(RunAsync);
    }

    private async Task RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        using var lines = new BackgroundLineWriter(Console.Error);
        using var logs = new ThrottledLog(lines.WriteLine, TimeProvider.System);
        int? chosenPort = port.IsIn(parsed) ? port.ValueIn(parsed) : null;
        await new DemoHost(logs, Announce).RunAsync(parsed.GetValue(faults), chosenPort, cancel);
    }

    private static void Announce(Uri page) => Console.WriteLine($"Open {page} in a browser. Ctrl-C ends the demo.");
}
