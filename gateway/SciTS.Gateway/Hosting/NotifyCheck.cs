using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Notifying;

namespace SciTS.Gateway.Hosting;

/// <summary>--test-notify: sends one message through each <c>&lt;Notify&gt;</c>, and calls the watchdog once.</summary>
public static class NotifyCheck
{
    public static Task<CheckResult[]> RunAsync(GatewayConfig config, TimeProvider clock, CancellationToken cancel)
    {
        string name = $"scits.{config.Name}.test";
        var alarm = new ListedAlarm(
            SensorInfo.IdOf(name), AlarmCondition.Health, name, $"gateway {config.Name}", "This is a test. Nothing is wrong.",
            Severity.Minor, clock.Now());
        List<Task<CheckResult>> checks = [.. config.Notify.Select(notify => TryAsync(notify.Name, () => SendAsync(notify)))];
        if (config.Heartbeat is HeartbeatConfig watchdog)
        {
            checks.Add(TryAsync("heartbeat", () => BeatAsync(watchdog)));
        }

        return checks.Count > 0
            ? Task.WhenAll(checks)
            : throw new BadInputException("The config has no <Notify> and no <Heartbeat>, so nobody is told of alarms. Add one.");

        async Task<string?> SendAsync(NotifyConfig notify)
        {
            // With the least severity that it asks for, so that it takes the way of a real one.
            var notice = new Notice(0, NoticeKind.Test, alarm with { Severity = notify.LeastSeverity });
            using IChannel channel = notify.OpenChannel(clock);
            return await channel.SendAsync(config.Compose([notice]), cancel);
        }

        async Task<string?> BeatAsync(HeartbeatConfig watchdog)
        {
            using var heartbeat = new Heartbeat(watchdog, NullLogger.Instance, clock);
            await heartbeat.BeatAsync(cancel);
            return null;
        }
    }

    private static async Task<CheckResult> TryAsync(string name, Func<Task<string?>> send)
    {
        try
        {
            string? shortfall = await send();
            return new CheckResult(name, shortfall is null, shortfall ?? "Its server took the message.");
        }
        catch (Exception error) when (error is not OperationCanceledException)
        {
            return new CheckResult(name, false, NotifyException.CauseOf(error));
        }
    }
}
