using SciTS.Archive.History;

namespace SciTS.Archive.Querying;

/// <param name="Until">Null while it stands.</param>
public sealed record AlarmPeriod(long Sensor, AlarmCondition Condition, long Since, string Text, long? Until = null);

/// <summary>Pairs the stored beginnings and ends of alarms.</summary>
public static class AlarmHistory
{
    /// <summary>The alarms that overlap the range, in no order. Those outside it are read too, to find their ends.</summary>
    /// <param name="sensors">Null means all.</param>
    public static async Task<(List<AlarmPeriod> Alarms, long? CoarseBefore)> ReadAsync(
        IArchive archive, IReadOnlyList<long>? sensors, TimeRange range, CancellationToken cancel)
    {
        var question = new EventsRequest(sensors, new TimeRange(0, Micros.MaxTime + 1)) { Kinds = EventKinds.OfAlarmChanges };
        Answer<SensorEvent> events = await archive.EventsAsync(question, cancel);
        Dictionary<(long, AlarmCondition), AlarmPeriod> standing = [];
        List<AlarmPeriod> alarms = [];
        await foreach (SensorEvent row in events.Rows.WithCancellation(cancel))
        {
            if (row.AsAlarmChange() is not AlarmChange change)
            {
                continue;
            }

            if (standing.Remove((change.Sensor, change.Condition), out AlarmPeriod? alarm) && change.Time > range.From)
            {
                alarms.Add(alarm with { Until = change.Time });
            }

            if (change.Begins && change.Time < range.To)
            {
                standing[(change.Sensor, change.Condition)] = new(change.Sensor, change.Condition, change.Time, change.Text);
            }
        }

        alarms.AddRange(standing.Values);
        return (alarms, events.CoarseBefore > range.From ? events.CoarseBefore : null);
    }
}
