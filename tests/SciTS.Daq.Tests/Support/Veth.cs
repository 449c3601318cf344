using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests.Support;

/// <summary>Two network namespaces on a veth pair with two queues. It needs root.</summary>
public sealed class Veth : IAsyncLifetime, IDisposable
{
    // The cat keeps them until the tests end, however they do.
    private readonly ChildProcess keeper =
        new(Repository.PathOf("tests/lib/veth.sh"), ["sh", "-c", "env | grep ^SCITS_.X_; echo joined; exec cat"]);

    private string[] AtReceiver => ["ip", "netns", "exec", Variable("SCITS_RX_NAMESPACE")];

    public async Task InitializeAsync()
    {
        await Eventually.TrueAsync(() => keeper.HasExited || keeper.Output.EndsWith("joined\n", StringComparison.Ordinal));
        Assert.False(keeper.HasExited, keeper.Errors);
    }

    public async Task DisposeAsync()
    {
        keeper.Signal(ChildProcess.SigTerm);
        await keeper.FinishAsync();
    }

    public void Dispose() => keeper.Dispose();

    internal Receiver StartReceiver(string options) =>
        new($"-i {Variable("SCITS_RX_INTERFACE")} --no-control {options}", AtReceiver);

    internal Task<JsonNode> DetectAsync(Receiver receiver, string options) => Programs.DetectAsync(
        $"--to {Variable("SCITS_RX_ADDRESS")} {options}", receiver.Folder.Path,
        "ip", "netns", "exec", Variable("SCITS_TX_NAMESPACE"));

    private string Variable(string name) =>
        keeper.Output.Split('\n').Single(line => line.StartsWith($"{name}=", StringComparison.Ordinal))[(name.Length + 1)..];
}
