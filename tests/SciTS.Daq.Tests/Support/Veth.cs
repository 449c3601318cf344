using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests.Support;

/// <summary>Runs receivers at one end of a veth pair, and detectors at the other.</summary>
public sealed class Veth : IAsyncLifetime, IDisposable
{
    public VethPair Pair { get; } = new();

    public Task InitializeAsync() => Pair.JoinedAsync();

    public Task DisposeAsync() => Pair.RemoveAsync();

    public void Dispose() => Pair.Dispose();

    internal Receiver StartReceiver(string options, params string[] wrapper) =>
        new($"-i {Pair.Receiving.Interface} --no-control {options}", [.. Pair.Receiving.Wrapper, .. wrapper]);

    internal Task<JsonNode> DetectAsync(Receiver receiver, string options) =>
        Programs.DetectAsync($"--to {Pair.Receiving.Address} {options}", receiver.Folder.Path, Pair.Sending.Wrapper);
}
