using SciTS.Cli;
using SciTS.Cli.Commands;

return (int)await CommandRunner.RunAsync(new ScitsCommand(args), args);
