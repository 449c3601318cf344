namespace SciTS.Testing;

/// <summary>Two network namespaces on a veth pair with two queues. It needs root.</summary>
public sealed class VethPair : IDisposable
{
    // The cat keeps them until this process ends, however it does.
    private readonly ChildProcess keeper =
        new(Repository.PathOf("tests/lib/veth.sh"), ["sh", "-c", "env | grep ^SCITS_.X_; echo joined; exec cat"]);

    public VethEnd Receiving => End("RX");

    public VethEnd Sending => End("TX");

    public Task JoinedAsync() => keeper.SaysAsync("joined\n");

    public async Task RemoveAsync()
    {
        keeper.Signal(ChildProcess.SigTerm);
        await keeper.FinishAsync();
    }

    public void Dispose() => keeper.Dispose();

    private VethEnd End(string side) =>
        new(Variable($"SCITS_{side}_NAMESPACE"), Variable($"SCITS_{side}_INTERFACE"), Variable($"SCITS_{side}_ADDRESS"));

    private string Variable(string name) =>
        keeper.Output.Split('\n').Single(line => line.StartsWith($"{name}=", StringComparison.Ordinal))[(name.Length + 1)..];
}

public sealed record VethEnd(string Namespace, string Interface, string Address)
{
    /// <summary>A command that runs its further arguments at this end.</summary>
    public string[] Wrapper => ["ip", "netns", "exec", Namespace];

    public ChildProcess Start(string? folder, params string[] command) => new(Wrapper[0], [.. Wrapper[1..], .. command], folder);

    public async Task<Finished> RunAsync(string? folder, params string[] command)
    {
        using ChildProcess process = Start(folder, command);
        return (await process.FinishAsync()).Expect(0);
    }

    public Task SetMtuAsync(int mtu) => RunAsync(null, "ip", "link", "set", Interface, "mtu", $"{mtu}");
}
