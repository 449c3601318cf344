using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;
using SciTS.Gateway.Sources;
using SciTS.Glances;

namespace SciTS.Sources.Glances;

/// <summary>A host's CPU, memory, disk and network as sensors.</summary>
internal sealed class GlancesSource(string name, Uri url, long interval) : ISource
{
    /// <summary>After so many intervals without a sample, the silence is a gap.</summary>
    private const int IntervalsPerGap = 3;

    private static readonly (string Name, string Unit, Func<SystemSample, double?> Read)[] Readings =
    [
        ("cpu.user", "%", sample => sample.CpuUserPercent),
        ("cpu.system", "%", sample => sample.CpuSystemPercent),
        ("cpu.iowait", "%", sample => sample.CpuIoWaitPercent),
        ("cpu.context_switches", "1/s", sample => sample.ContextSwitchesPerSecond),
        ("memory.used", "B", sample => sample.MemoryUsedBytes),
        ("memory.cached", "B", sample => sample.MemoryCachedBytes),
        ("memory.total", "B", sample => sample.MemoryTotalBytes),
        ("swap.used", "B", sample => sample.SwapUsedBytes),
        ("disk.read", "B/s", sample => sample.DiskReadBytesPerSecond),
        ("disk.written", "B/s", sample => sample.DiskWriteBytesPerSecond),
        ("disk.reads", "1/s", sample => sample.DiskReadsPerSecond),
        ("disk.writes", "1/s", sample => sample.DiskWritesPerSecond),
        ("network.received", "B/s", sample => sample.NetworkReceivedBytesPerSecond),
        ("network.sent", "B/s", sample => sample.NetworkSentBytesPerSecond),
    ];

    public string Name => name;

    public string Address { get; } = url.GetComponents(UriComponents.HttpRequestUrl & ~UriComponents.Query, UriFormat.UriEscaped).TrimEnd('/');

    public static SourceKind Kind { get; } = new("Glances", (element, _) => Read(element));

    public static ISource Read(ConfigElement element) => new GlancesSource(
        element.Required("Name", PlainName.Parse, "host"),
        element.Secret("Url", Parse.HttpUrl, new Uri("http://127.0.0.1:61208")),
        element.Optional("Interval", Parse.Span(Micros.Second, Micros.Hour), 5 * Micros.Second));

    public async Task<SourceCheck> CheckAsync(CancellationToken cancel)
    {
        using var glances = new GlancesClient(url);
        try
        {
            await glances.SampleAsync(cancel);
            return new SourceCheck(true, $"Glances at {Address}");
        }
        catch (GlancesException error)
        {
            return new SourceCheck(false, error.Message);
        }
    }

    public async Task RunAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        (long Id, Func<SystemSample, double?> Read)[] sensors = [.. Announce(outlet)];
        using var glances = new GlancesClient(url);
        using var samples = new SampleBatch(sensors.Length);
        using var timer = new PeriodicTimer(Micros.ToTimeSpan(interval));
        try
        {
            do
            {
                try
                {
                    SystemSample sample = await glances.SampleAsync(stop);
                    samples.Clear();
                    foreach ((long id, double? value) in sensors.Select(sensor => (sensor.Id, sensor.Read(sample))).Where(reading => reading.Item2 is not null))
                    {
                        samples.Add(sample.Time, id, value!.Value);
                    }

                    await outlet.PublishAsync(samples, GapBefore(sample.Time, outlet), sample.Time);
                    outlet.Status.Up($"Reading Glances at {Address}.");
                }
                catch (GlancesException error)
                {
                    outlet.Status.Down(error.Message);
                }
            }
            while (await timer.WaitForNextTickAsync(stop));
        }
        catch (OperationCanceledException) when (stop.IsCancellationRequested)
        {
            // Nothing is held back between samples.
        }
    }

    private IEnumerable<(long, Func<SystemSample, double?>)> Announce(ISourceOutlet outlet)
    {
        foreach ((string suffix, string unit, Func<SystemSample, double?> read) in Readings)
        {
            var sensor = new SensorInfo(SensorInfo.IdOf($"{name}.{suffix}"), $"{name}.{suffix}", name, suffix, unit);
            if (outlet.Announce(sensor) is string clash)
            {
                outlet.Status.FailedSensors++;
                outlet.Status.Warn(clash);
                continue;
            }

            outlet.Status.Sensors++;
            yield return (sensor.Id, read);
        }
    }

    private SensorEvent[] GapBefore(long time, ISourceOutlet outlet)
    {
        if (outlet.HeardUntil is not long last || time - last < IntervalsPerGap * interval)
        {
            return [];
        }

        outlet.Status.Count(SourceCounter.Gaps);
        return [new SensorEvent(last, outlet.OwnSensor, EventKinds.Gap, 0, $"{Micros.ToIso(time)} Glances was not read, and keeps no history.")];
    }
}
