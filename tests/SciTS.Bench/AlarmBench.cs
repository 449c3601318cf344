using System.Diagnostics;
using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Notifying;
using SciTS.Gateway.Sources;

namespace SciTS.Bench;

/// <summary>How soon a web hook hears of an alarm, and how many messages a flood gives.</summary>
internal static class AlarmBench
{
    private const int Singles = 5;
    private const int Flood = 10_000;
    private const int Bursts = 200;

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        await using ScratchDatabase scratch = await ScratchDatabase.CreateAsync("clickhouse");
        using var hooks = new HookServer();
        using var folder = new TempFolder();
        using var stop = new CancellationTokenSource();
        var source = new Tripwire();
        var config = new GatewayConfig(
            "bench", TimeSpan.FromSeconds(5), new SpoolConfig(folder.Path, 1_000_000_000), [source],
            [new DatabaseConfig("db", TestDatabases.ResolveMonitoring(scratch.Url), TimeSpan.FromMinutes(1), Retention: null)],
            Http: null)
        {
            Notify = [Notify("single"), Notify("flood")],
        };
        using var gateway = new GatewayHost(config, NullLoggerFactory.Instance, TimeProvider.System);
        gateway.OpenSpool(forget: []);
        Task running = gateway.RunAsync(stop.Token);

        double slowest = 0;
        for (int sensor = 0; sensor < Singles; sensor++)
        {
            await source.TripAsync("single", [sensor]);
            long committed = Stopwatch.GetTimestamp();
            await Eventually.TrueAsync(() => hooks.CallsTo("single").Length > sensor);
            slowest = Math.Max(slowest, Stopwatch.GetElapsedTime(committed, hooks.CallsTo("single")[^1].Timestamp).TotalSeconds);
        }

        long began = Stopwatch.GetTimestamp();
        foreach (int[] sensors in Enumerable.Range(0, Flood).Chunk(Flood / Bursts))
        {
            await source.TripAsync("flood", sensors);
        }

        string length = $"in {Stopwatch.GetElapsedTime(began).TotalSeconds:0} s";
        await Eventually.TrueAsync(() => hooks.CallsTo("flood").Sum(call => (int)call.Body!["total"]!) == Flood);
        await stop.CancelAsync();
        await running;
        scoreboard.AtMost(2, "s from an alarm's commit to its message", slowest, $"the slowest of {Singles}");
        scoreboard.AtMost(10, "messages for 10,000 alarms", hooks.CallsTo("flood").Length, length);

        NotifyConfig Notify(string name) =>
            new(name, new Destination(new Uri(hooks.Address + name))) { Sensors = new([$"{name}.*"]) };
    }

    private sealed record Tripwire() : SourceSettings("plc"), ISource
    {
        private readonly TaskCompletionSource<ISourceOutlet> connected = new(TaskCreationOptions.RunContinuationsAsynchronously);

        public override string Address => "this benchmark";

        public override long? SilenceThatIsAGap => null;

        public override ISource CreateSource() => this;

        public Task<SourceCheck> CheckAsync(CancellationToken cancel) => throw new NotSupportedException();

        public Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
        {
            outlet.Status.Up("Reading.");
            connected.SetResult(outlet);
            return Task.Delay(Timeout.Infinite, stop);
        }

        /// <summary>Ends once a value above the limit is committed for each sensor.</summary>
        public async Task TripAsync(string group, int[] sensors)
        {
            ISourceOutlet outlet = await connected.Task;
            using var batch = new SourceBatch();
            foreach (string name in sensors.Select(number => $"{group}.S{number}"))
            {
                outlet.Announce(new SensorInfo(SensorInfo.IdOf(name), name, Name), new AlarmLimits(High: 5));
                batch.Samples.Add(Micros.Now, SensorInfo.IdOf(name), 6);
            }

            await (await outlet.PublishAsync(batch, Micros.Now)).Committed;
        }
    }
}
