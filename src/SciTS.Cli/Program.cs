using System.CommandLine;
using SciTS.Cli;
using SciTS.Cli.Commands;

var scits = new RootCommand("Choose a time-series database by measuring it, then run your monitoring on it.")
{
    new RunCommand(),
    new ReportCommand(),
    new SizeCommand(),
    new GatewayCommand(),
    new QueryCommand(),
    new BrowseCommand(),
    new TrustCommand(),
    new ImportCommand(),
    new DemoCommand(),
    new ModelCommand(),
};
foreach (Command verb in UpstreamCommands.For(args))
{
    scits.Add(verb);
}

return (int)await Shell.RunAsync(scits, args);
