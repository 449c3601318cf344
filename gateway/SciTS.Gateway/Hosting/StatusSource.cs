using SciTS.Gateway.Health;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Hosting;

/// <summary>Stores the gateway's own figures as sensors, so that dashboards can show them.</summary>
internal sealed class StatusSource(Func<GatewayStatus> status, TimeSpan interval)
{
    public const string Name = "scits";

    public async Task RunAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        using var samples = new SampleBatch(64);
        using var timer = new PeriodicTimer(interval);
        using CancellationTokenRegistration _ = stop.Register(timer.Dispose);
        do
        {
            GatewayStatus now = status();
            long time = Micros.Now;
            samples.Clear();
            foreach (StatusFigure figure in now.Figures())
            {
                string name = figure.SensorName(now.Name);
                var sensor = new SensorInfo(SensorInfo.IdOf(name), name, figure.Scope == "source" ? figure.Owner! : Name);
                if (outlet.Announce(sensor) is null)
                {
                    samples.Add(time, sensor.Id, figure.Value);
                }
            }

            await outlet.PublishAsync(samples, [], heardUntil: null);
        }
        while (await timer.WaitForNextTickAsync(CancellationToken.None));
    }
}
