using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests.Support;

/// <summary>A running scits-receiver, in a folder of its own.</summary>
internal sealed class Receiver : IDisposable
{
    private const int SigCont = 18;
    private const int SigStop = 19;

    /// <summary>Takes packets from a socket on loopback, unless the options name an interface.</summary>
    public Receiver(string options, params string[] wrapper)
    {
        string source = options.Contains("-i ", StringComparison.Ordinal) ? "" : $"--port {DataPort}";
        Process = Programs.Start(
            "scits-receiver", $"{source} --control-port {ControlPort} --opcua-port {OpcUaPort} {options}", Folder.Path, wrapper);
    }

    public TempFolder Folder { get; } = new();

    public int DataPort { get; } = FreePort.Next();

    public int ControlPort { get; } = FreePort.Next();

    public int OpcUaPort { get; } = FreePort.Next();

    public ChildProcess Process { get; }

    public string DescriptionPath => Directory.GetFiles(Folder.Path, "tristan-*-run-*.json").Single();

    public JsonNode Description() => JsonNode.Parse(File.ReadAllText(DescriptionPath))!;

    public async Task SaysAsync(string text)
    {
        await Eventually.TrueAsync(
            () => Process.HasExited || Process.Errors.Contains(text, StringComparison.Ordinal), () => Process.Errors);
        Assert.False(Process.HasExited, Process.Errors);
    }

    public Task ReadyAsync() => SaysAsync("READY");

    public async Task<SlowControl> ConnectAsync()
    {
        await SaysAsync("waiting for a control client");
        return await SlowControl.ConnectAsync(ControlPort);
    }

    /// <summary>Sends to the socket on loopback.</summary>
    public Task<JsonNode> DetectAsync(string options) => Programs.DetectAsync($"--port {DataPort} {options}", Folder.Path);

    /// <summary>Overloads the receiver on any machine: it does not run at all until the sending is done.</summary>
    public async Task<JsonNode> FrozenDuringAsync(Func<Task<JsonNode>> send)
    {
        Process.Signal(SigStop);
        JsonNode sent = await send();
        Process.Signal(SigCont);
        return sent;
    }

    public async Task<JsonNode> StopAsync(int exitCode = 0)
    {
        Process.Signal(ChildProcess.SigTerm);
        return (await Process.FinishAsync()).Expect(exitCode).Report();
    }

    public byte[] Read(JsonNode? name) => File.ReadAllBytes(Folder.PathOf((string)name!));

    public void AssertSameFiles(string expected, JsonNode? actual)
    {
        Assert.NotEmpty(Read(expected));
        Assert.True(Read(expected).AsSpan().SequenceEqual(Read(actual)), $"{actual} differs from {expected}.\n{Process.Errors}");
    }

    public void Dispose()
    {
        Process.Dispose();
        Folder.Dispose();
    }
}
