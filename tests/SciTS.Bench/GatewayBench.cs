using System.Diagnostics;

namespace SciTS.Bench;

internal static class GatewayBench
{
    private const int SoakMinutes = 10;

    private static readonly TimeSpan Outage = TimeSpan.FromMinutes(1);
    private static readonly TimeSpan PeakTime = TimeSpan.FromSeconds(30);
    private static readonly double[] PeakHertz = [2.5, 4, 5, 8, 10];

    public static Task SoakAsync(Scoreboard scoreboard) => GatewayRig.RunAsync(hertz: 1, async rig =>
    {
        var usage = new List<Usage> { await rig.UsageAsync() };
        while (usage[^1].Time - usage[0].Time < SoakMinutes * Micros.Minute)
        {
            await Task.Delay(TimeSpan.FromSeconds(10));
            usage.Add(await rig.UsageAsync());
        }

        double early = usage[6..18].Max(each => each.Megabytes), late = usage[^12..].Max(each => each.Megabytes);
        long wrong = await rig.CountWrongSensorsAsync(usage[0].Time, usage[^1].Time);
        scoreboard.AtMost(
            0,
            "100,000 at 1 Hz: sensors with a value lost",
            wrong,
            $"{usage[^1].Received - usage[0].Received:N0} values in {SoakMinutes} min");
        scoreboard.AtMost(500, "peak MB, gateway and children", usage.Max(each => each.Megabytes));
        scoreboard.AtMost(1.1, "memory, last two minutes / second and third", late / early, $"{late:0} MB / {early:0} MB");
        scoreboard.AtMost(2, "CPU us per value, gateway and children", MicrosecondsPerValue(usage[0], usage[^1]));
        return wrong;
    });

    /// <summary>The time includes the pause before the gateway's next try, and new values keep coming.</summary>
    public static Task DrainAsync(Scoreboard scoreboard) => GatewayRig.RunAsync(hertz: 1, async rig =>
    {
        long from = Micros.Now;
        rig.Proxy.Cut();
        await Task.Delay(Outage);
        long backlog = (await rig.Gateway.HealthAsync()).Waiting();
        rig.Proxy.Resume();
        long resumed = Stopwatch.GetTimestamp();
        await rig.Gateway.HealthAsync(health => health.Waiting() <= GatewayRig.Sensors);
        TimeSpan draining = Stopwatch.GetElapsedTime(resumed);

        double megabytes = (await rig.UsageAsync()).Megabytes;
        long wrong = await rig.CountWrongSensorsAsync(from, Micros.Now);
        scoreboard.AtLeast(
            5,
            "backlog: time to fill / time to drain",
            Outage / draining,
            $"{backlog:N0} rows in {draining.TotalSeconds:0.0} s; {megabytes:0} MB");
        scoreboard.AtMost(0, "backlog: sensors with a value lost", wrong);
        return wrong;
    });

    /// <summary>Raises the rate until a value is lost or the gateway falls behind.</summary>
    public static async Task PeakAsync(Scoreboard scoreboard)
    {
        (double Rate, double Cpu) best = default;
        foreach (double hertz in PeakHertz)
        {
            if (await GatewayRig.RunAsync(hertz, HoldAsync) is not double cpu)
            {
                break;
            }

            best = (hertz * GatewayRig.Sensors, cpu);
        }

        scoreboard.AtLeast(250_000, "peak values a second, none lost", best.Rate, $"{best.Cpu:0.00} us of CPU per value");
    }

    /// <returns>The CPU per value, or null if the rate did not hold.</returns>
    private static async Task<double?> HoldAsync(GatewayRig rig)
    {
        Usage before = await rig.UsageAsync();
        await Task.Delay(PeakTime);
        Usage after = await rig.UsageAsync();
        return await rig.CountWrongSensorsAsync(before.Time, after.Time) == 0 ? MicrosecondsPerValue(before, after) : null;
    }

    private static double MicrosecondsPerValue(Usage from, Usage to) =>
        (to.CpuSeconds - from.CpuSeconds) * 1e6 / (to.Received - from.Received);
}
