using Microsoft.Extensions.Logging;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;
using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Notifying;

public sealed record HeartbeatConfig(Destination Destination, TimeSpan Interval)
{
    internal static HeartbeatConfig Read(ConfigElement element, string folder) => new(
        Destination.Read(element, folder, allowsMail: false),
        Micros.ToTimeSpan(element.Optional("Interval", Parse.Span(Micros.Second, Micros.Day), Micros.Minute)));
}

/// <summary>Calls a watchdog elsewhere, which raises the alarm when the calls stop.</summary>
internal sealed class Heartbeat(HeartbeatConfig config, ILogger log, TimeProvider clock) : IDisposable
{
    private readonly HttpSender sender = new(config.Destination);

    public FindingList Findings { get; } = new("heartbeat", log, clock);

    /// <param name="isWatching">A gateway that no longer judges its own health is as good as dead.</param>
    public async Task RunAsync(Func<bool> isWatching, CancellationToken stop)
    {
        using var timer = new PeriodicTimer(config.Interval, clock);
        using CancellationTokenRegistration _ = stop.Register(timer.Dispose);
        do
        {
            if (isWatching())
            {
                await TryBeatAsync(stop);
            }
        }
        while (await timer.WaitForNextTickAsync(CancellationToken.None));
    }

    public Task BeatAsync(CancellationToken cancel) => sender.SendAsync(config.Destination.Url, body: null, cancel);

    public void Dispose() => sender.Dispose();

    private async Task TryBeatAsync(CancellationToken stop)
    {
        try
        {
            await BeatAsync(stop);
            Findings.Clear("down", "The watchdog answers again.");
        }
        catch (Exception) when (stop.IsCancellationRequested)
        {
            // The gateway is stopping.
        }
        catch (Exception error)
        {
            Findings.Raise("down", Level.Attention, $"The watchdog is not called. {NotifyException.CauseOf(error)}");
        }
    }
}
