using System.Xml.Linq;
using SciTS.Configuration.Text;

namespace SciTS.Sources.OpcUa;

/// <summary>A gateway config that stores what <c>scits browse</c> showed.</summary>
public static class StartingConfig
{
    public const string PasswordVariable = "SCITS_OPCUA_PASSWORD";

    private const int MostBranches = 50;

    /// <param name="folder">Where the file will be. Paths in it are relative to this.</param>
    public static string For(ServerSettings server, PathPattern path, BrowseLimits limits, ServerTree tree, string folder)
    {
        var usual = new BrowseLimits();
        bool usesPki = server is not { Security: SecurityMode.None, User: null, UserCertificate: null };
        string? pki = Relative(server.Pki);
        long timeout = (long)server.Timeout.TotalMicroseconds;
        var source = new XElement(
            "OpcUa",
            new XAttribute("Name", "plant"),
            new XAttribute("Endpoint", server.Endpoint),
            new XAttribute("Security", server.Security),
            Optional("SecurityPolicy", server.Policy),
            Optional("Pki", usesPki && pki != "pki" ? pki : null),
            Optional("User", server.User?.Name),
            Optional("Password", server.User is null ? null : $"${{{PasswordVariable}}}"),
            Optional("AllowPlainTextPassword", server.User is { AllowPlainText: true } ? "true" : null),
            Optional("UserCertificate", Relative(server.UserCertificate?.CertificateFile)),
            Optional("UserKey", Relative(server.UserCertificate?.KeyFile)),
            Optional("Timeout", timeout == ServerSettings.DefaultTimeout ? null : Spans.Format(timeout)),
            BranchesOf(path, tree).Select(branch => new XElement(
                "Browse",
                new XAttribute("Path", branch),
                new XAttribute("Interval", "1s"),
                Optional("MaxDepth", limits.MaxDepth == usual.MaxDepth ? null : limits.MaxDepth),
                Optional("MaxSensors", limits.MaxSensors == usual.MaxSensors ? null : limits.MaxSensors))));
        return new XElement(
            "Gateway",
            new XElement("Spool", new XAttribute("Path", "spool"), new XAttribute("MaxSize", "10GB")),
            new XComment(" Name starts every browsed sensor's name, so choose it before the first run. "),
            source,
            new XElement("Database", new XAttribute("Url", "duckdb:monitor.duckdb")),
            new XElement("Http", new XAttribute("Listen", "127.0.0.1:9480"))) + Environment.NewLine;

        string? Relative(string? file) => file is null ? null : Path.GetRelativePath(folder, file);
    }

    private static XAttribute? Optional(string name, object? value) => value is null ? null : new XAttribute(name, value);

    /// <summary>A line for each top folder, so that unwanted ones are easy to delete.</summary>
    private static string[] BranchesOf(PathPattern path, ServerTree tree)
    {
        string[] tops = [.. tree.Variables.Select(variable => variable.Path[0]).Distinct()];
        bool writable = tops.All(top => top.Length > 0 && top == top.Trim() && !top.Any(c => char.IsControl(c) || c >= '\uFFFD'));
        return path.ToString() == PathPattern.Everything.ToString() && writable && tops.Length <= MostBranches
            ? [.. tops.Select(top => PathPattern.Literal([top]))]
            : [path.ToString()];
    }
}
