using System.CommandLine;

namespace SciTS.Cli.Commands;

internal sealed class ModelCommand() : Command("model", "Not built yet.");
