using System.Collections.Concurrent;

namespace SciTS.Sources.OpcUa;

/// <summary>Reads the sensors at their intervals, for servers whose subscriptions are missing or unsound.</summary>
internal sealed class Poller(Session session, Sequencer sequencer, LiveValues live, TimeProvider clock) : IFeed
{
    // A poll that is this much later than a whole interval has missed values.
    private const long Slack = Micros.Second;
    private const long LongestSleep = 100 * Micros.Millisecond;

    private readonly ConcurrentQueue<PolledGroup> added = [];
    private readonly long started = clock.GetTimestamp();

    public bool CanResume => false;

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

    /// <summary>Their nodes stay in the requests, and the answers for them are ignored.</summary>
    public Task RemoveAsync(IReadOnlyList<Sensor> sensors, CancellationToken cancel) => Task.CompletedTask;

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
        (long asked, long askedAt) = (Now, clock.Now());
        (Reading Value, Dispatch Dispatch)[] values = await session.ReadValuesAsync(group.Nodes, cancel);
        // An answer that was long on its way tells nothing of that time, so the pause counts from when the last was asked for.
        bool missedPolls = Now - group.Asked > (2 * group.Interval) + Slack;
        long? missedSince = missedPolls ? askedAt - (asked - group.Asked) : null;
        (Reading Value, Dispatch Dispatch)[]? before = group.Values;
        (group.Asked, group.Values) = (asked, values);
        await sequencer.InTurnAsync(() =>
        {
            for (int i = 0; i < values.Length; i++)
            {
                (Reading value, Dispatch dispatch) = values[i];
                if (before is null || missedPolls || value.DiffersFrom(before[i].Value))
                {
                    live.AcceptPolled(group.Sensors[i], value, dispatch, missedSince);
                }
            }

            sequencer.Vouch(askedAt - (asked - due));
        });
    }

    private sealed record PolledGroup(Sensor[] Sensors, long Interval)
    {
        public string[] Nodes { get; } = [.. Sensors.Select(sensor => sensor.Node)];

        public (Reading Value, Dispatch Dispatch)[]? Values { get; set; }

        public long? Asked { get; set; }
    }
}
