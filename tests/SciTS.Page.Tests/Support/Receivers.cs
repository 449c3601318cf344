using System.Net.Http.Json;
using System.Text.Json.Nodes;

namespace SciTS.Page.Tests.Support;

/// <summary>Debian's aiosmtpd. Its user is scits, and it refuses the address gone@.</summary>
internal sealed class MailServer : IDisposable
{
    public const string Password = "p@ss:wörd/1";

    private readonly TempFolder folder = new();
    private readonly int port = FreePort.Next();
    private readonly TestCertificate authority;

    private MailServer(bool hasTls)
    {
        authority = new TestCertificate(folder.PathOf("authority"), isAuthority: true);
        var own = new TestCertificate(folder.PathOf("mail"), authority);
        string script = Repository.PathOf("tests/SciTS.Page.Tests/Support/mail-server.py");
        Process = new ChildProcess(
            Python.Program,
            [script, $"{port}", Password, .. hasTls ? [own.File, own.KeyFile] : Array.Empty<string>()],
            folder.Path,
            ("PYTHONPATH", Receivers.PathOf("lib/python3/dist-packages")));
    }

    public ChildProcess Process { get; }

    public string Url => $"smtp://127.0.0.1:{port}";

    public string Authority => authority.File;

    public JsonNode[] Mails =>
        [.. Process.Output.Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(line => JsonNode.Parse(line)!)];

    public static async Task<MailServer> StartAsync(bool hasTls = true)
    {
        var server = new MailServer(hasTls);
        await server.Process.SaysAsync("listening");
        return server;
    }

    public string Notify(string name, string to = "shift@example.org", string password = Password) =>
        $"<Notify Name='{name}' Url='{Url}' User='scits' Password='{password}' Authority='{Authority}'"
        + $" From='SciTS &lt;scits@example.org>' To='{to}'/>";

    public void Dispose()
    {
        Process.Dispose();
        folder.Dispose();
    }
}

/// <summary>Debian's Alertmanager, alone and on loopback. It passes its groups of alerts on to a web hook.</summary>
internal sealed class Alertmanager : IDisposable
{
    private readonly TempFolder folder = new();
    private readonly HttpClient http;
    private readonly ChildProcess process;

    public Alertmanager(string hook)
    {
        string listen = $"127.0.0.1:{FreePort.Next()}";
        http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new Uri($"http://{listen}/") };
        folder.Write("config.yml", $$"""
            route: {receiver: hook, group_by: [sensor, condition], group_wait: 0s, group_interval: 1s}
            receivers: [{name: hook, webhook_configs: [{url: '{{hook}}'}]}]
            """);

        // Debian's build looks for its templates in /usr/share.
        process = new ChildProcess(
            "bwrap",
            [
                "--dev-bind", "/", "/", "--ro-bind", Receivers.PathOf("share"), "/usr/share",
                Receivers.PathOf("bin/prometheus-alertmanager"), "--config.file=config.yml", "--storage.path=data",
                $"--web.listen-address={listen}", "--cluster.listen-address=",
            ],
            folder.Path);
    }

    public Uri Url => http.BaseAddress!;

    public Task ReadyAsync() => process.SaysAsync("Listening on");

    public async Task<JsonNode[]> FiringAsync() => (await http.GetFromJsonAsync<JsonNode[]>("api/v2/alerts"))!;

    public void Dispose()
    {
        process.Dispose();
        http.Dispose();
        folder.Dispose();
    }
}

internal static class Receivers
{
    public static string PathOf(string file) => Environment.GetEnvironmentVariable("SCITS_RECEIVERS") is { Length: > 0 } root
        ? Path.Combine(root, "usr", file)
        : throw new InvalidOperationException("SCITS_RECEIVERS is not set; run the tests with tests/run, which installs them.");
}
