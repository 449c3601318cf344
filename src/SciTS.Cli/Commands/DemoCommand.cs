using System.CommandLine;

namespace SciTS.Cli.Commands;

internal sealed class DemoCommand() : Command("demo", "Not built yet.");
