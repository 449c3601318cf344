using System.Globalization;

namespace SciTS.Testing;

/// <summary>
/// A running node-opcua server with None and Basic256Sha256, no anonymous login, and a certificate from an authority.
/// A channel's keys last twelve seconds.
/// Objects/Lab holds <c>Temperature</c> (kelvin, with history; see <see cref="TemperatureAt"/>) and, since
/// <see cref="ConstantsTime"/>, <c>Valve</c> (true), <c>Gain</c> (0.25), <c>Run</c> ("Kr-83m, 5 µA"),
/// <c>Events</c> (2^64 - 2) and <c>Spectrum</c> ([3,-1,4]). A node's id is <c>s=NAME</c>.
/// </summary>
public sealed class NodeServer : IDisposable
{
    public const string Namespace = "urn:scits:node";
    public const string User = "ada";
    public const string Password = "4.2 K < \"warm\"";
    public const long Period = 100_000;
    public const long ConstantsTime = 1_714_979_289_123_000;

    private readonly TempFolder folder = new();
    private readonly ChildProcess process;

    private NodeServer()
    {
        string script = Repository.PathOf("tests/SciTS.OpcUa.Tests/node-server");
        if (!Directory.Exists(Path.Combine(script, "node_modules")))
        {
            throw new DirectoryNotFoundException($"node-opcua is missing; run `npm ci` in {script}.");
        }

        Authority = new TestCertificate(folder.PathOf("authority"), isAuthority: true);
        Certificate = new TestCertificate(folder.PathOf("node"), Authority);
        process = new ChildProcess(
            "node",
            [Path.Combine(script, "server.js"), Port.ToString(CultureInfo.InvariantCulture), folder.PathOf("node")],
            environment: [("PASSWORD", Password), ("XDG_CONFIG_HOME", folder.Path)]);
    }

    public int Port { get; } = FreePort.Next();

    public string Endpoint => $"opc.tcp://127.0.0.1:{Port}";

    public TestCertificate Certificate { get; }

    public TestCertificate Authority { get; }

    public static async Task<NodeServer> StartAsync()
    {
        var server = new NodeServer();
        try
        {
            await server.process.SaysAsync("listening");
            return server;
        }
        catch
        {
            server.Dispose();
            throw;
        }
    }

    /// <summary>It has a value at every multiple of <see cref="Period"/>. An interval of 0 gets them all.</summary>
    public static double TemperatureAt(long timeMicros) => timeMicros / Period % 400 / 4.0;

    public void Dispose()
    {
        process.Dispose();
        folder.Dispose();
    }
}
