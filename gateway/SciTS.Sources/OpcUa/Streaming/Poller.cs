using System.Collections.Concurrent;

namespace SciTS.Sources.OpcUa;

/// <summary>Reads the sensors at their intervals, for servers whose subscriptions are missing or unsound.</summary>
internal sealed class Poller(Session session, Sequencer sequencer, TimeProvider clock) : IFeed
{
    // A poll that is this much later than a whole interval has missed values.
    private const long Slack = Micros.Second;
    private const long LongestSleep = 100 * Micros.Millisecond;

    private readonly ConcurrentQueue<PolledGroup> added = [];
    private readonly long started = clock.GetTimestamp();

    private long Now => (long)clock.GetElapsedTime(started).TotalMicroseconds;

    public Task<List<(Sensor Sensor, string Reason)>> AddAsync(IReadOnlyList<Sensor> sensors, CancellationToken cancel)
    {
        foreach (IGrouping<long, Sensor> alike in sensors.GroupBy(sensor => sensor.Sampling.Interval))
        {
            foreach (Sensor[] some in alike.Chunk(Session.MostPerCall))
            {
                added.Enqueue(new PolledGroup(some, alike.Key));
            }
        }

        return Task.FromResult(new List<(Sensor, string)>());
    }

    public async Task RunAsync(CancellationToken cancel)
    {
        var byDueTime = new PriorityQueue<PolledGroup, long>();
        while (true)
        {
            while (added.TryDequeue(out PolledGroup? fresh))
            {
                byDueTime.Enqueue(fresh, Now);
            }

            if (!byDueTime.TryPeek(out PolledGroup? group, out long due) || due > Now)
            {
                long sleep = group is null ? LongestSleep : Math.Clamp(due - Now, Micros.Millisecond, LongestSleep);
                await Task.Delay(Micros.ToTimeSpan(sleep), clock, cancel);
                continue;
            }

            await PollAsync(group, due, cancel);
            byDueTime.DequeueEnqueue(group, Math.Max(due + group.Interval, Now));
        }
    }

    public Task DrainAsync() => Task.CompletedTask;

    private async Task PollAsync(PolledGroup group, long due, CancellationToken cancel)
    {
        long heardUntil = clock.Now() - (Now - due);
        Reading[] values = await session.ReadAsync(group.Nodes, NodeAttribute.Value, cancel);
        bool missedPolls = Now - group.PolledAt > (2 * group.Interval) + Slack;
        Reading[]? before = group.Values;
        (group.PolledAt, group.Values) = (Now, values);
        // As in a subscription, only a change of value or status counts.
        IEnumerable<int> changed = Enumerable.Range(0, values.Length).Where(i =>
            before is null || missedPolls || before[i] with { Time = values[i].Time } != values[i]);
        await sequencer.AcceptAsync(changed.Select(i => (group.Sensors[i], values[i])), missedPolls, heardUntil);
    }

    private sealed record PolledGroup(Sensor[] Sensors, long Interval)
    {
        public string[] Nodes { get; } = [.. Sensors.Select(sensor => sensor.Node)];

        public Reading[]? Values { get; set; }

        public long? PolledAt { get; set; }
    }
}
