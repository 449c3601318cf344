using SciTS.Gateway.Alarms;
using SciTS.Gateway.Notifying;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

/// <summary>When messages go, on a fake clock.</summary>
[Trait("Suite", "Fast")]
public sealed class NotifierTests : IDisposable
{
    private static readonly NotifyConfig Usual = new(AlarmRig.Receiver, new Destination(new Uri("http://127.0.0.1/")));

    private readonly AlarmRig rig = new(new AlarmLimits(High: 5) { Guidance = "Check the helium flow." });
    private readonly Recorder channel = new();

    public void Dispose()
    {
        rig.Dispose();
        channel.Dispose();
    }

    [Fact]
    public async Task An_alarm_is_told_after_its_commit_repeated_until_it_is_acknowledged_and_told_again_at_its_end()
    {
        using Notifier notifier = Start(Usual);
        rig.Send(6);
        await notifier.TakeTurnAsync(default);
        Assert.Empty(channel.Messages);
        await RunAsync(notifier, seconds: 0.25, step: 0.25);
        Assert.Equal(
            """
            Minor alarm: plate: high at 6 K, above 5 K
            Since 2026-03-01 02:00:00 UTC
            Guidance: Check the helium flow.
            https://hall/#sensor=plate&from=2026-03-01T01:50:00Z&to=now

            All alarms: https://hall/#view=alarms
            """,
            Assert.Single(channel.Messages).ToPlainText());

        await RunAsync(notifier, seconds: 40 * 60, step: 60);
        rig.List.Acknowledge(new AlarmSelection(), "night");
        await RunAsync(notifier, seconds: 40 * 60, step: 60);
        rig.Send(4);
        await RunAsync(notifier, seconds: 60, step: 60);
        Assert.Equal(
            ["Minor alarm", "Minor alarm, still unacknowledged", "Minor alarm, still unacknowledged", "Ended"],
            channel.Messages.Select(message => message.Subject.Split(':')[0]["[hall] ".Length..]));
        Assert.Contains("From 2026-03-01 02:00:00 UTC to 2026-03-01 03:20:00 UTC", channel.Messages[^1].ToPlainText());
    }

    [Theory]
    [InlineData(1)]
    [InlineData(240)]
    public async Task Ten_thousand_alarms_in_a_minute_give_at_most_ten_messages_that_count_them_all(int bursts)
    {
        using Notifier notifier = Start(Usual);
        foreach (int[] sensors in Enumerable.Range(2, 10_000).Chunk((10_000 + bursts - 1) / bursts))
        {
            foreach (int id in sensors)
            {
                var limits = new AlarmLimits(High: 5) { Severity = id == 9_000 ? Severity.Major : Severity.Minor };
                rig.Spool.Intake.Watch(new SensorInfo(id, $"S{id}", "plant"), limits, rig.Spool.Source);
            }

            rig.Spool.Publish(sensors.Select(id => (rig.Clock.Now(), (long)id, 6.0)), []);
            await RunAsync(notifier, seconds: 0.25, step: 0.25);
        }

        await RunAsync(notifier, seconds: 300, step: 1);
        Assert.InRange(channel.Messages.Count, 1, bursts == 1 ? 1 : 10);
        Assert.Equal(10_000, channel.Messages.Sum(message => message.Latest.Length));
        Message urgent = Assert.Single(channel.Messages, message => message.Subject.Contains("1 MAJOR"));
        Assert.StartsWith("MAJOR alarm: S9000", urgent.ToPlainText());
        Assert.InRange(urgent.ToPlainText().Length, 0, 2_000);
    }

    [Theory]
    [InlineData(Severity.Minor, "pl?te", 1)]
    [InlineData(Severity.Major, "*", 0)]
    [InlineData(Severity.Minor, "magnet.*", 0)]
    public async Task A_receiver_chooses_by_severity_and_name(Severity least, string pattern, int messages)
    {
        using Notifier notifier = Start(Usual with { LeastSeverity = least, Sensors = new(["other", pattern]), Repeat = null });
        rig.Send(6);
        await RunAsync(notifier, seconds: 3_600, step: 600);
        Assert.Equal(messages, channel.Messages.Count);
        Assert.Empty(rig.Told());
    }

    [Fact]
    public async Task A_failing_receiver_is_a_finding_and_gets_its_news_after_a_restart()
    {
        channel.Failure = new InvalidOperationException("https://secret.example/hook");
        using (Notifier notifier = Start(Usual))
        {
            rig.Send(6);
            await RunAsync(notifier, seconds: 5, step: 1);
            Assert.Equal("notify shift/down", Assert.Single(notifier.Findings.Current()).Key);
            Assert.DoesNotContain("secret", rig.Spool.Messages);

            channel.Failure = new NotifyException("It asks for a pause.") { RetryAfter = TimeSpan.FromSeconds(77) };
            Assert.Equal(77, (await notifier.TakeTurnAsync(default)).TotalSeconds);
        }

        for (int restarts = 0; restarts < 2; restarts++)
        {
            rig.Crash();
            channel.Failure = null;
            using Notifier notifier = Start(Usual);
            await RunAsync(notifier, seconds: 2, step: 1);
            Assert.Contains("high at 6 K", Assert.Single(channel.Messages).Subject);
        }
    }

    [Fact]
    public async Task News_goes_out_even_if_the_spool_takes_no_commit()
    {
        using Notifier notifier = Start(Usual);
        rig.Send(6);
        rig.Clock.Advance(TimeSpan.FromSeconds(3));
        await notifier.TakeTurnAsync(default);
        Assert.Single(channel.Messages);
    }

    [Fact]
    public async Task Past_its_limit_the_queue_drops_the_oldest_notices_and_says_so()
    {
        using Notifier notifier = Start(Usual);
        for (int sensor = 0; sensor <= NoticeQueue.MostKept; sensor++)
        {
            rig.List.Notices.Add(NoticeKind.Began, new(sensor, AlarmCondition.High, "a", "a", "high", Severity.Minor, Since: 0));
        }

        rig.Clock.Advance(TimeSpan.FromSeconds(4));
        await notifier.TakeTurnAsync(default);
        Assert.Equal((1, NoticeQueue.MostKept), (channel.Messages[0].Notices[0].Alarm.Sensor, channel.Messages[0].Notices.Count));
        Assert.Equal("missed", Assert.Single(notifier.Findings.Current()).Kind);
    }

    private Notifier Start(NotifyConfig config) => new(
        config, channel, rig.List, notices => new Message("hall", new Uri("https://hall/"), notices),
        rig.Spool.Log.CreateLogger("notify"), rig.Clock);

    private async Task RunAsync(Notifier notifier, double seconds, double step)
    {
        for (double passed = 0; passed < seconds; passed += step)
        {
            rig.Wait(step);
            await notifier.TakeTurnAsync(default);
        }
    }

    private sealed class Recorder : IChannel
    {
        public List<Message> Messages { get; } = [];

        public Exception? Failure { get; set; }

        public Task<string?> SendAsync(Message message, CancellationToken cancel)
        {
            Messages.Add(Failure is null ? message : throw Failure);
            return Task.FromResult<string?>(null);
        }

        public void Dispose()
        {
        }
    }
}
