using SciTS.Cli;
using SciTS.Cli.Commands;

return (int)await Shell.RunAsync(new ScitsCommand(args), args);
