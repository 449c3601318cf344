using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Health;

/// <summary>Stores the gateway's own figures as sensors, so that dashboards can show them.</summary>
/// <param name="Status">Tells the figures of the moment.</param>
internal sealed record StatusSource(Func<GatewayStatus> Status, TimeSpan Interval) : SourceSettings("scits"), ISource
{
    public override string Address => "this gateway";

    /// <summary>Figures of a gateway that was not running are no missing data.</summary>
    public override long? SilenceThatIsAGap => null;

    public override ISource CreateSource() => this;

    public Task<SourceCheck> CheckAsync(CancellationToken cancel) => Task.FromResult(new SourceCheck(true, Address, []));

    public async Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        using var batch = new SourceBatch();
        using var timer = new PeriodicTimer(Interval, outlet.Clock);
        do
        {
            GatewayStatus status = Status();
            long time = outlet.Clock.Now();
            batch.Clear();
            foreach (StatusFigure figure in status.Figures())
            {
                string name = figure.SensorName(status.Name);
                var sensor = new SensorInfo(SensorInfo.IdOf(name), name, figure.Scope == "source" ? figure.Owner! : Name);
                if (outlet.Announce(sensor) is null)
                {
                    batch.Samples.Add(time, sensor.Id, figure.Value);
                }
            }

            await outlet.PublishAsync(batch, heardUntil: null);
        }
        while (await timer.WaitForNextTickAsync(stop));
    }
}
