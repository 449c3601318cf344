using System.Text.RegularExpressions;
using SciTS.Cli.Serving;
using SciTS.Gateway.Hosting;

namespace SciTS.Stack.Tests.Support;

internal static class GatewayConfigs
{
    /// <summary>Validates a config with these variables. Unlike --check it connects to nothing.</summary>
    public static GatewayConfig Read(string path, Dictionary<string, string> environment)
    {
        using var folder = new TempFolder();
        string text = Regex.Replace(File.ReadAllText(path), @"\$\{(\w+)\}", variable => environment[variable.Groups[1].Value]);
        return GatewayService.ReadConfig(folder.Write("gateway.xml", text));
    }
}
