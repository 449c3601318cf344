using SciTS.Configuration.Text;

namespace SciTS.Cli.Commands;

/// <summary>The --timeout of the commands that wait for a monitoring database.</summary>
internal static class DatabaseTimeout
{
    public static Flag<long> Flag(string description) =>
        new("--timeout", "SPAN", description, Parse.Span(Micros.Second, 30 * Micros.Day), "5m");
}
