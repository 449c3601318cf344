using SciTS.Gateway.Sources;

namespace SciTS.Page.Tests.Support;

/// <summary>A source that hands its outlet to the test.</summary>
internal sealed record ScriptedSource() : SourceSettings("rig"), ISource
{
    private readonly TaskCompletionSource<ISourceOutlet> connected = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public override string Address => "this test";

    public override long? SilenceThatIsAGap => null;

    public Task<ISourceOutlet> Outlet => connected.Task;

    public override ISource CreateSource() => this;

    public Task<SourceCheck> CheckAsync(CancellationToken cancel) => throw new NotSupportedException();

    public Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        outlet.Status.Up("");
        connected.SetResult(outlet);
        return Task.Delay(Timeout.Infinite, stop);
    }
}
