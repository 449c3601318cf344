namespace SciTS.Sources.OpcUa;

/// <summary>
/// Tells a sensor that does not change from one that has fallen silent. Not every server says so when it deletes a monitored
/// node or stops sampling it, so the quiet sensors are read, and compared with what they last sent.
/// </summary>
internal sealed class SilenceCheck(Session session, Sequencer sequencer, LiveValues live, ReadMode mode)
{
    private const long LongestQuiet = 3 * Micros.Second;

    /// <returns>The sensors whose node is gone, and those that can be read but send nothing. Both have been failed.</returns>
    public async Task<(List<Sensor> Vanished, List<Sensor> Stuck)> RunAsync(CancellationToken cancel)
    {
        (List<Sensor> vanished, List<Sensor> stuck) = ([], []);
        (Sensor Sensor, long VerifiedAt)[] quiet = [];
        long now = Micros.Now;
        await sequencer.InTurnAsync(
            () => quiet = [.. live.Sensors.Where(sensor => IsDue(sensor, now)).Select(sensor => (sensor, sensor.VerifiedAt))]);
        (Reading Value, Dispatch Dispatch)[] present;
        try
        {
            present = await session.ReadValuesAsync([.. quiet.Select(each => each.Sensor.Node)], cancel);
        }
        catch (RefusalException)
        {
            // The subscription is not affected, and the next check asks again.
            return (vanished, stuck);
        }

        await sequencer.InTurnAsync(() =>
        {
            foreach (((Sensor sensor, long verifiedAt), (Reading value, Dispatch dispatch)) in quiet.Zip(present))
            {
                if (sensor.VerifiedAt == verifiedAt && IsSilent(sensor, value, dispatch))
                {
                    Fail(sensor, value, vanished, stuck);
                }
            }
        });
        return (vanished, stuck);
    }

    /// <summary>A server may sample less often than it was asked to.</summary>
    private static long IntervalOf(Sensor sensor) => Math.Max(sensor.Sampling.Interval, sensor.Item?.Interval ?? 0);

    private static bool Agrees(Sensor sensor, in Reading value)
    {
        if (value.IsUnreadable || sensor.Latest.IsUnreadable || !sensor.WasHeard)
        {
            // Only a node that is gone calls for more than waiting while the sensor stays unreadable.
            return value.IsUnreadable && sensor.Failure is not null && !Status.MeansNoSuchNode(value.Status);
        }

        if (sensor.Sampling.Deadband is not Deadband deadband)
        {
            return !value.DiffersFrom(sensor.Latest);
        }

        return deadband.IsPercent || value.Text is not null || Math.Abs(value.Number - sensor.Latest.Number) <= deadband.Size;
    }

    /// <summary>Polling reads every sensor anyway, and only needs to learn which nodes to look for.</summary>
    private bool IsDue(Sensor sensor, long now) => mode == ReadMode.Poll
        ? sensor.Failure is not null && Status.MeansNoSuchNode(sensor.Latest.Status)
        : sensor.VerifiedAt < now - Math.Max(LongestQuiet, 2 * IntervalOf(sensor));

    /// <summary>A difference counts only once the subscription has had the time to sample and to send it.</summary>
    private bool IsSilent(Sensor sensor, in Reading value, in Dispatch dispatch)
    {
        if (Agrees(sensor, value))
        {
            (sensor.VerifiedAt, sensor.DoubtedSince) = (dispatch.Earliest, null);
            return false;
        }

        sensor.DoubtedSince ??= dispatch.Time;
        return sensor.Held is null && sequencer.HeardUntil > sensor.DoubtedSince + IntervalOf(sensor) + Micros.Second;
    }

    private void Fail(Sensor sensor, in Reading value, List<Sensor> vanished, List<Sensor> stuck)
    {
        sensor.DoubtedSince = null;
        if (value.IsUnreadable)
        {
            live.Fail(sensor, $"The server cannot give its value ({value.Text}).");
            if (Status.MeansNoSuchNode(value.Status))
            {
                vanished.Add(sensor);
            }
        }
        else if (sensor.Item is not null)
        {
            live.Fail(sensor, "The server has a value for it, but does not send it.");
            stuck.Add(sensor);
        }
    }
}
