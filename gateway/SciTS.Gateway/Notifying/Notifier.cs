using Microsoft.Extensions.Logging;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Notifying;

/// <summary>Tells one receiver its notices, each at least once. It reads only memory, and nothing waits for it.</summary>
/// <param name="compose">Makes one message of notices.</param>
internal sealed class Notifier(
    NotifyConfig config, IChannel channel, AlarmList list, Func<Notice[], Message> compose, ILogger log, TimeProvider clock)
    : IDisposable
{
    private static readonly TimeSpan Pause = TimeSpan.FromMilliseconds(200);
    private static readonly TimeSpan LongestRetry = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan LongestRetryAfter = TimeSpan.FromMinutes(10);

    private readonly MessagePace pace = new(clock);
    private long nextReminder;
    private int failures;

    public FindingList Findings { get; } = new($"notify {config.Name}", log, clock);

    /// <summary>Alertmanager wants every alarm that stands, again and again, and makes its own summaries.</summary>
    private bool IsAlertmanager => config.Format == HookFormat.Alertmanager;

    public async Task RunAsync(CancellationToken stop)
    {
        while (!stop.IsCancellationRequested)
        {
            TimeSpan pause = await TakeTurnAsync(stop);
            await clock.PauseAsync(pause, stop);
        }
    }

    /// <summary>Sends what is due. No failure here, not even a bug, may end the recording.</summary>
    /// <returns>The time until the next turn.</returns>
    public async Task<TimeSpan> TakeTurnAsync(CancellationToken stop)
    {
        try
        {
            await SendIfDueAsync(stop);
            return Pause;
        }
        catch (Exception) when (stop.IsCancellationRequested)
        {
            return Pause;
        }
        catch (Exception error)
        {
            Findings.Raise("down", Level.Attention, $"Its messages wait. {NotifyException.CauseOf(error)}");
            double seconds = Math.Min(Math.Pow(2, failures++), LongestRetry.TotalSeconds);
            double asked = Math.Min((error as NotifyException)?.RetryAfter?.TotalSeconds ?? 0, LongestRetryAfter.TotalSeconds);
            return TimeSpan.FromSeconds(Math.Max(seconds, asked));
        }
    }

    public void Dispose() => channel.Dispose();

    private async Task SendIfDueAsync(CancellationToken stop)
    {
        if (list.Notices.TakeMissed(config.Name) > 0)
        {
            Findings.Report(
                "missed", Level.Attention, $"Over {NoticeQueue.MostKept} notices waited for it, so the oldest are dropped.");
        }

        if (!IsAlertmanager && !pace.AllowsMessage())
        {
            return;
        }

        long now = clock.Now();
        Notice[] waiting = list.Notices.WaitingFor(config.Name);
        (Notice[] reminders, long next) = FindReminders(now);
        Notice[] notices = [.. reminders, .. waiting.Where(notice => config.Wants(notice.Alarm))];
        if (notices.Length > 0)
        {
            await SendAsync(notices, stop);
        }

        nextReminder = next;
        if (waiting is [.., Notice last])
        {
            list.Notices.MarkTold(config.Name, last.Number);
        }
    }

    private async Task SendAsync(Notice[] notices, CancellationToken stop)
    {
        string? shortfall = await channel.SendAsync(compose(notices), stop);
        failures = 0;
        pace.CountMessage();
        Findings.Clear("down", "It takes messages again.");
        if (shortfall is null)
        {
            Findings.Clear("refused");
        }
        else
        {
            Findings.Raise("refused", Level.Attention, shortfall);
        }
    }

    /// <summary>Once the oldest unanswered alarm is due, all are told again in one message.</summary>
    /// <returns>Those notices, and when to look again.</returns>
    private (Notice[] Reminders, long Next) FindReminders(long now)
    {
        if (config.Repeat is not long repeat || (now < nextReminder && nextReminder <= now + repeat))
        {
            return ([], nextReminder);
        }

        ListedAlarm[] open =
            [.. list.All().Where(alarm => alarm.IsActive && (alarm.AwaitsAnswer || IsAlertmanager) && config.Wants(alarm))];
        long due = (open.Min(alarm => (long?)alarm.ListedAt) ?? now) + repeat;
        return due > now ? ([], due) : ([.. open.Select(alarm => new Notice(0, NoticeKind.Reminder, alarm))], now + repeat);
    }
}
