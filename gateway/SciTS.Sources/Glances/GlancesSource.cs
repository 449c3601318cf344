using SciTS.Configuration.Text;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Sources;
using SciTS.Glances;

namespace SciTS.Sources.Glances;

/// <summary>A host's CPU, memory, disk and network as sensors. It keeps no state, so it is its own settings.</summary>
/// <param name="Url">As text, since two <see cref="Uri"/> are equal whatever their logins.</param>
public sealed record GlancesSource(string Name, string Url, long Interval) : SourceSettings(Name), ISource
{
    private static readonly (string Name, string Unit, Func<SystemSample, double?> Read)[] Quantities =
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

    public static SourceKind Kind { get; } = new("Glances", (name, element, _) => new GlancesSource(
        name,
        element.Secret("Url", Parse.HttpUrl, new Uri("http://127.0.0.1:61208")).AbsoluteUri,
        element.Optional("Interval", Parse.Span(Micros.Second, Micros.Hour), 5 * Micros.Second)));

    public override string Address => new Uri(Url)
        .GetComponents(UriComponents.HttpRequestUrl & ~UriComponents.Query, UriFormat.UriEscaped).TrimEnd('/');

    public override long? SilenceThatIsAGap => 3 * Interval;

    public override long? UsualPause => Interval;

    public override IEnumerable<(SensorInfo Sensor, AlarmLimits Limits)> ConfiguredSensors() =>
        Quantities.Select(quantity => (SensorOf(quantity.Name, quantity.Unit), AlarmLimits.None));

    public override ISource CreateSource() => this;

    public override string ToString() => $"Glances at {Address}";

    public async Task<SourceCheck> CheckAsync(CancellationToken cancel)
    {
        using var glances = new GlancesClient(new Uri(Url));
        await SampleAsync(glances, cancel);
        return new SourceCheck(true, ToString(), [.. ConfiguredSensors().Select(each => each.Sensor.Name)]);
    }

    public async Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        List<(long Id, Func<SystemSample, double?> Read)> sensors = Announce(outlet);
        using var glances = new GlancesClient(new Uri(Url));
        using var batch = new SourceBatch();
        using var timer = new PeriodicTimer(Micros.ToTimeSpan(Interval), outlet.Clock);
        do
        {
            SystemSample sample = await SampleAsync(glances, stop);
            batch.Clear();
            foreach ((long id, Func<SystemSample, double?> read) in sensors)
            {
                if (read(sample) is double value)
                {
                    batch.Samples.Add(sample.Time, id, value);
                }
            }

            await outlet.PublishAsync(batch, sample.Time);
            outlet.Status.Sensors = sensors.Count;
            outlet.Status.Up($"Reading {this}.");
        }
        while (await timer.WaitForNextTickAsync(stop));
    }

    private static async Task<SystemSample> SampleAsync(GlancesClient glances, CancellationToken cancel)
    {
        try
        {
            return await glances.SampleAsync(cancel);
        }
        catch (GlancesException error)
        {
            throw new SourceException(error.Message, error);
        }
    }

    private SensorInfo SensorOf(string quantity, string unit) =>
        new(SensorInfo.IdOf($"{Name}.{quantity}"), $"{Name}.{quantity}", Name, quantity, unit);

    private List<(long Id, Func<SystemSample, double?> Read)> Announce(ISourceOutlet outlet)
    {
        List<(long, Func<SystemSample, double?>)> accepted = [];
        foreach ((string quantity, string unit, Func<SystemSample, double?> read) in Quantities)
        {
            SensorInfo sensor = SensorOf(quantity, unit);
            if (outlet.Announce(sensor) is string objection)
            {
                outlet.Status.Warn(objection);
            }
            else
            {
                accepted.Add((sensor.Id, read));
            }
        }

        outlet.Status.FailedSensors = Quantities.Length - accepted.Count;
        return accepted;
    }
}
