using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>
/// Publishes each sensor's values in the order of their times. A value that follows a hole is held, with all after it,
/// until the hole is filled from history or recorded as a gap. So, wherever the gateway is killed, a sensor's last
/// published time is the place to go on from, and held values can be dropped without loss of account.
/// </summary>
internal sealed class Sequencer(ISourceOutlet outlet, OpcUaSettings settings) : IDisposable
{
    private readonly SemaphoreSlim turn = new(1);
    private readonly Outbox outbox = new(outlet);
    private readonly List<Sensor> sensors = [];
    private readonly HeldValues held = new(settings.MostHeld, outlet.Clock);
    private readonly HoleQueue holes = new();

    /// <summary>Holes that cannot be filled. If all of a connection's first holes end here, one gap stands for them.</summary>
    private readonly List<(Sensor Sensor, string Reason)> unfilled = [];

    /// <summary>Whether first values are still expected.</summary>
    private bool opening = true;

    /// <summary>Whether the holes that the connection began with are all dealt with.</summary>
    private bool caughtUp;
    private bool filledAny;
    private long heardUntil = outlet.HeardUntil ?? 0;
    private long lastLoss;

    /// <summary>How many sensors have sent a value.</summary>
    public int Heard { get; private set; }

    /// <summary>Gives the sensors their handles.</summary>
    public Task AddAsync(IEnumerable<Sensor> added) => InTurnAsync(() =>
    {
        foreach (Sensor sensor in added)
        {
            (sensor.Handle, sensor.LastTime) = (sensors.Count, outlet.LastTimeOf(sensor.Id) ?? Sensor.Never);
            sensors.Add(sensor);
        }
    });

    /// <param name="completeUntil">From the time at which the values arrived, tells up to when nothing is on its way.</param>
    public Task AcceptAsync(Reply notifications, Func<long, long> completeUntil) => InTurnAsync(() =>
    {
        var values = new ValueColumns(notifications);
        for (int row = 0; row < values.Handles.Length; row++)
        {
            Reading value = values.Take(row);
            bool overflowed = Status.HasOverflowBit(value.Status);
            if (overflowed)
            {
                outlet.Status.Count(SourceCounter.Overflows);
            }

            if (values.Handles[row] < sensors.Count)
            {
                Accept(sensors[(int)values.Handles[row]], value, overflowed);
            }
        }

        heardUntil = Math.Max(heardUntil, completeUntil(values.Received));
    });

    public Task AcceptAsync(IEnumerable<(Sensor, Reading)> polled, bool missedPolls, long completeUntil) => InTurnAsync(() =>
    {
        foreach ((Sensor sensor, Reading value) in polled)
        {
            Accept(sensor, value, missedPolls);
        }

        heardUntil = Math.Max(heardUntil, completeUntil);
    });

    /// <summary>Holes that one HistoryRead can serve. Each must come back through <see cref="CloseAsync"/>.</summary>
    public async Task<List<Hole>> TakeHolesAsync(int most)
    {
        List<Hole> taken = [];
        await InTurnAsync(() => taken = holes.Take(most));
        return taken;
    }

    /// <summary>Publishes what a page of history has for the hole.</summary>
    public Task FillAsync(IEnumerable<(Hole Hole, Reading[] Page)> pages) => InTurnAsync(() =>
    {
        foreach ((Hole hole, Reading[] page) in pages)
        {
            Fill(hole, page);
        }
    });

    /// <param name="results">For each hole, why it was not filled to its end, or null.</param>
    public Task CloseAsync(IEnumerable<(Hole Hole, string? Problem)> results) => InTurnAsync(() =>
    {
        foreach ((Hole hole, string? problem) in results)
        {
            filledAny |= problem is null;
            if (problem is not null)
            {
                unfilled.Add((hole.Sensor, problem));
            }
            else if (hole.Sensor.Held!.Peek().Time > hole.Until)
            {
                // Held values were dropped meanwhile, so the hole has grown.
                holes.Add(hole.Sensor);
            }
            else
            {
                Release(hole.Sensor);
            }
        }
    });

    /// <summary>Says that no more first values are to be waited for.</summary>
    public Task EndOpeningAsync() => InTurnAsync(() => opening = false);

    public void Dispose()
    {
        outbox.Dispose();
        turn.Dispose();
    }

    private async Task InTurnAsync(Action work)
    {
        await turn.WaitAsync();
        try
        {
            long heardBefore = heardUntil;
            work();
            await SettleUnfilledAsync();
            held.ShedIfFull(sensors);
            bool knowsMore = !opening && held.Sensors == 0 && heardUntil > heardBefore;
            await outbox.FlushAsync(knowsMore ? heardUntil : null);
            caughtUp |= !opening && held.Sensors == 0;
        }
        finally
        {
            turn.Release();
        }
    }

    private void Accept(Sensor sensor, in Reading value, bool followsLoss)
    {
        if (!sensor.WasHeard)
        {
            sensor.WasHeard = true;
            followsLoss = true;
            Heard++;
        }

        // A sensor that was never stored lacks nothing, and neither does one that has not changed.
        if (sensor.Held is null && (!followsLoss || sensor.LastTime == Sensor.Never || sensor.LastTime == value.Time))
        {
            outbox.Add(sensor, value);
            return;
        }

        bool opensHole = sensor.Held is null;
        held.Add(sensor, value with { FollowsLoss = followsLoss });
        if (opensHole)
        {
            OpenHole(sensor);
        }
    }

    private void OpenHole(Sensor sensor)
    {
        lastLoss = outlet.Clock.Now();
        if (!sensor.KeepsHistory)
        {
            unfilled.Add((sensor, settings.History ? "the server keeps no history" : "history is turned off"));
        }
        else if (sensor.Held!.Peek().Time < sensor.LastTime)
        {
            unfilled.Add((sensor, "the sensor's time went backwards"));
        }
        else
        {
            holes.Add(sensor);
        }
    }

    private void Fill(Hole hole, Reading[] page)
    {
        int filled = 0;
        foreach (Reading value in page)
        {
            if (value.Status is Status.BadBoundNotFound or Status.BadBoundNotSupported or Status.BadNoData)
            {
                continue;
            }

            hole.ReachesBack |= value.Time <= hole.From;
            hole.ReachesEnd |= value.Time >= hole.Until;
            if (value.Time > hole.From && value.Time >= hole.Sensor.LastTime && value.Time < hole.Until)
            {
                if (!hole.ReachesBack)
                {
                    outbox.AddGap(hole.Sensor.Id, hole.From, value.Time, HistoryFiller.TooShort);
                }

                hole.ReachesBack = true;
                filledAny = true;
                outbox.Add(hole.Sensor, value);
                filled++;
            }
        }

        outlet.Status.Count(SourceCounter.Backfilled, filled);
    }

    /// <summary>Publishes the held values up to the next hole.</summary>
    private void Release(Sensor sensor)
    {
        do
        {
            outbox.Add(sensor, held.Take(sensor));
        }
        while (sensor.Held is not null && (!sensor.Held.Peek().FollowsLoss || sensor.Held.Peek().Time == sensor.LastTime));

        if (sensor.Held is not null)
        {
            OpenHole(sensor);
        }
    }

    private async ValueTask SettleUnfilledAsync()
    {
        bool mayBeWholeSource = !caughtUp && !filledAny;
        bool allKnown = unfilled.Count == held.Sensors;
        if (unfilled.Count == 0 || (mayBeWholeSource && (opening || !allKnown) && !held.IsFull))
        {
            return;
        }

        // The first entries are covered by the one gap. Releasing them may add further holes, which get their own.
        int covered = mayBeWholeSource && allKnown ? unfilled.Count : 0;
        if (covered > 0)
        {
            long from = outlet.HeardUntil ?? unfilled.Min(each => each.Sensor.LastTime);
            outbox.AddGap(outlet.OwnSensor, from, Math.Max(lastLoss, held.LastShed), unfilled[0].Reason);
        }

        for (int i = 0; i < unfilled.Count; i++)
        {
            (Sensor sensor, string reason) = unfilled[i];
            if (i >= covered)
            {
                outbox.AddGap(sensor.Id, sensor.LastTime, sensor.Held!.Peek().Time, reason);
            }

            Release(sensor);
            if (outbox.IsFull)
            {
                await outbox.FlushAsync();
            }
        }

        unfilled.Clear();
    }
}
