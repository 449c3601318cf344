namespace SciTS.OpcUa.Tests;

/// <summary>The plant and the child are in two network namespaces, with a virtual cable between them. This needs root.</summary>
public sealed class CablePullTests : SourceTest
{
    private const string PlantAddress = "10.48.40.1";

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task Values_flow_again_after_a_cable_pull_and_none_is_lost(bool history)
    {
        Host server = Own(new Host()), client = Own(new Host());
        Ip("link", "add", "cable", "netns", server.Name, "type", "veth", "peer", "cable", "netns", client.Name);
        server.PlugIn(PlantAddress);
        client.PlugIn("10.48.40.2");
        string[] options = [.. LoadWith(history), "--host", PlantAddress, "--max-sessions", "1"];
        string[] plant = ["netns", "exec", server.Name, NativePrograms.PathOf("scits-plant"), .. options];
        await Own(new ChildProcess("ip", plant)).SaysAsync("listening");
        RunChildAs("ip", "netns", "exec", client.Name, SanitizedChild);
        Start($"opc.tcp://{PlantAddress}:4840", attributes: "Security='None' Timeout='2s'");
        await FreshValuesAsync();

        Ip("-n", server.Name, "link", "set", "cable", "down");
        await LogsAsync("No OPC UA server answers");
        Ip("-n", server.Name, "link", "set", "cable", "up");
        await FreshValuesAsync();

        AssertNothingMissing();
        Assert.DoesNotContain("BadTooManySessions", Outlet.Log);
    }

    private static void Ip(params string[] arguments)
    {
        using var ip = new ChildProcess("ip", arguments);
        Task.Run(ip.FinishAsync).GetAwaiter().GetResult().Expect(0);
    }

    private sealed class Host : IDisposable
    {
        public Host() => Ip("netns", "add", Name);

        public string Name { get; } = $"scits-test-{Guid.NewGuid():N}";

        public void PlugIn(string address)
        {
            Ip("-n", Name, "address", "add", $"{address}/30", "dev", "cable");
            Ip("-n", Name, "link", "set", "cable", "up");
        }

        public void Dispose() => Ip("netns", "delete", Name);
    }
}
