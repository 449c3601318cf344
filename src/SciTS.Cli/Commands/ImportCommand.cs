using System.CommandLine;

namespace SciTS.Cli.Commands;

internal sealed class ImportCommand() : Command("import", "Not built yet.");
