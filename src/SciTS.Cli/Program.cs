using System.CommandLine;
using SciTS.Cli;
using SciTS.Cli.Commands;

var scits = new RootCommand("Choose a time-series database by measuring it, with every answer checked.")
{
    new RunCommand(),
    new ReportCommand(),
    new SizeCommand(),
};

return (int)await Shell.RunAsync(scits, args);
