using Microsoft.Extensions.Logging;

namespace SciTS.Gateway.Alarms;

/// <summary>
/// The alarms before the operators, in the states of ISA-18.2. One is listed while it stands, while it is shelved, and after
/// its end until it is acknowledged. The next commit spools each change with its notice. Any thread may call.
/// </summary>
public sealed class AlarmList
{
    private readonly Dictionary<(long Sensor, AlarmCondition Condition), ListedAlarm> alarms = [];
    private readonly HashSet<(long Sensor, AlarmCondition Condition)> changed = [];
    private readonly List<SensorEvent> events = [];
    private readonly ILogger log;
    private readonly TimeProvider clock;
    private long lastListing;
    private long firstEndOfShelving = long.MaxValue;

    internal AlarmList(ILogger log, TimeProvider clock)
    {
        (this.log, this.clock) = (log, clock);
        Notices = new NoticeQueue(clock);
    }

    internal NoticeQueue Notices { get; }

    /// <summary>In no order.</summary>
    public ListedAlarm[] All()
    {
        lock (alarms)
        {
            return [.. alarms.Values];
        }
    }

    /// <summary>The most urgent come first.</summary>
    public IEnumerable<ListedAlarm> ByUrgency() => All()
        .OrderBy(alarm => (alarm.Shelved is not null, !alarm.AwaitsAnswer, alarm.Until is not null))
        .ThenByDescending(alarm => (alarm.Severity, alarm.ListedAt));

    /// <summary>In the form of their stored events.</summary>
    public IEnumerable<Alarm> HealthAlarms() => All()
        .Where(alarm => alarm.Condition == AlarmCondition.Health)
        .Select(alarm => new Alarm(alarm.Sensor, alarm.Condition, alarm.Since, BeginningOf(alarm).Text, alarm.Until));

    /// <returns>How many alarms it changed.</returns>
    public int Acknowledge(AlarmSelection selection, string user) => Answer(
        EventKinds.Acknowledge,
        $"by {user}",
        alarm => selection.Includes(alarm) && alarm.Acknowledged is null,
        alarm => Put(alarm with { Acknowledged = new Acknowledgement(user, clock.Now()) }));

    /// <summary>Silences alarms for a time, however often they end and begin meanwhile.</summary>
    /// <inheritdoc cref="Acknowledge"/>
    public int Shelve(AlarmSelection selection, string user, long span, string reason)
    {
        var shelving = new Shelving(user, clock.Now(), Micros.Bucket(clock.Now() + span, Micros.Second), reason);
        return Answer(
            EventKinds.Shelve,
            $"by {user} until {Micros.ToIso(shelving.Until)}: {reason}",
            selection.Includes,
            alarm => Put(alarm with { Shelved = shelving }, alarm.IsActive ? NoticeKind.Shelved : null));
    }

    /// <inheritdoc cref="Acknowledge"/>
    public int Unshelve(AlarmSelection selection, string user) =>
        Answer(EventKinds.Unshelve, $"by {user}", alarm => selection.Includes(alarm) && alarm.Shelved is not null, TakeOffShelf);

    /// <param name="receivers">The names of those who are told.</param>
    internal void Restore(AlarmListChanges spooled, IEnumerable<string> receivers)
    {
        lock (alarms)
        {
            Notices.Restore(spooled, receivers);
            foreach (ListedAlarm alarm in spooled.Alarms.Values.OfType<ListedAlarm>())
            {
                Put(alarm);
                lastListing = Math.Max(lastListing, alarm.ListedAt);
            }

            changed.Clear();
        }
    }

    internal ListedAlarm? FindStanding(long sensor, AlarmCondition condition)
    {
        lock (alarms)
        {
            return alarms.GetValueOrDefault((sensor, condition)) is { Until: null } alarm ? alarm : null;
        }
    }

    internal void Begin(ListedAlarm alarm)
    {
        lock (alarms)
        {
            Announce(alarm with { Shelved = alarms.GetValueOrDefault(alarm.Key)?.Shelved });
            RecordIfHealth(BeginningOf(alarm));
        }
    }

    /// <summary>Keeps a health alarm's text up to date. That is no news, and the spool need not learn of it.</summary>
    internal void Reword(long sensor, string text)
    {
        lock (alarms)
        {
            if (FindStanding(sensor, AlarmCondition.Health) is ListedAlarm alarm)
            {
                alarms[alarm.Key] = alarm with { Text = text };
            }
        }
    }

    internal void End(long sensor, AlarmCondition condition, long time)
    {
        lock (alarms)
        {
            if (FindStanding(sensor, condition) is ListedAlarm alarm)
            {
                Put(alarm with { Until = time }, alarm.IsActive ? NoticeKind.Ended : null);
                RecordIfHealth(new AlarmChange(time, sensor, condition, Begins: false, $"of {alarm.Where}: ended"));
            }
        }
    }

    /// <summary>Does what the passing of time calls for.</summary>
    internal void Review()
    {
        lock (alarms)
        {
            long now = clock.Now();
            if (now >= firstEndOfShelving)
            {
                Answer(EventKinds.Unshelve, "as its time is over", alarm => alarm.Shelved?.Until <= now, TakeOffShelf);
                firstEndOfShelving = alarms.Values.Min(alarm => alarm.Shelved?.Until) ?? long.MaxValue;
            }
        }
    }

    /// <param name="store">Gets the rows that tell who did what, and when health alarms began and ended.</param>
    internal void MoveChangesTo(AlarmListChanges changes, Action<SensorEvent> store)
    {
        lock (alarms)
        {
            foreach ((long, AlarmCondition) key in changed)
            {
                changes.Alarms[key] = alarms.GetValueOrDefault(key);
            }

            changed.Clear();
            events.ForEach(store);
            events.Clear();
            Notices.MoveChangesTo(changes);
        }
    }

    private static AlarmChange BeginningOf(ListedAlarm health) =>
        new(health.Since, health.Sensor, health.Condition, Begins: true, $"of {health.Where}: {health.Text}");

    private int Answer(string kind, string words, Func<ListedAlarm, bool> applies, Action<ListedAlarm> change)
    {
        lock (alarms)
        {
            ListedAlarm[] chosen = [.. alarms.Values.Where(applies)];
            foreach (ListedAlarm alarm in chosen)
            {
                change(alarm);
                events.Add(new SensorEvent(clock.Now(), alarm.Sensor, kind, 0, $"{alarm.Condition.ToWord()} {words}"));
            }

            if (chosen is [ListedAlarm first, ..])
            {
                string others = chosen.Length > 1 ? $" and {chosen.Length - 1} more" : "";
                log.LogInformation("{Where}{Others}: {Kind} {Words}.", first.Where, others, kind, words.TrimEnd('.'));
            }

            return chosen.Length;
        }
    }

    /// <summary>One that still stands is news again. One that has ended was seen when it was shelved.</summary>
    private void TakeOffShelf(ListedAlarm alarm)
    {
        if (alarm.Until is null)
        {
            Announce(alarm with { Shelved = null, Acknowledged = null });
            return;
        }

        alarms.Remove(alarm.Key);
        changed.Add(alarm.Key);
    }

    private void Announce(ListedAlarm alarm)
    {
        lastListing = Math.Max(lastListing + 1, clock.Now());
        Put(alarm with { ListedAt = lastListing }, alarm.IsActive ? NoticeKind.Began : null);
    }

    private void Put(ListedAlarm alarm, NoticeKind? news = null)
    {
        alarms[alarm.Key] = alarm;
        changed.Add(alarm.Key);
        firstEndOfShelving = Math.Min(firstEndOfShelving, alarm.Shelved?.Until ?? long.MaxValue);
        if (alarm is { Until: not null, Acknowledged: not null, Shelved: null })
        {
            alarms.Remove(alarm.Key);
        }

        if (news is NoticeKind kind)
        {
            Notices.Add(kind, alarm);
        }
    }

    /// <summary>The board stores the beginnings and ends of sensors' alarms, listed or not.</summary>
    private void RecordIfHealth(AlarmChange change)
    {
        if (change.Condition == AlarmCondition.Health)
        {
            events.Add(change.ToRow());
        }
    }
}
