using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Delivery;

/// <summary>Makes the events that keep a reader from holding a sensor's value across rows that were refused.</summary>
internal sealed class RefusalGaps
{
    private const string Reason = "The database refused the values.";
    private const uint BadDataLost = 0x809D_0000;

    /// <summary>A row that is further than this from its arrival may have a wrong time, and not tell when its hole is.</summary>
    private const long MostSkew = Micros.Day;

    /// <summary>Sensors whose latest row is our own bad event, which need no second one.</summary>
    private readonly HashSet<long> unknown = [];

    /// <summary>Call it after a delivery without refusals.</summary>
    public void Reset() => unknown.Clear();

    /// <summary>A gap lasts to the sensor's next accepted row. Until one comes, a bad event keeps the sensor unknown.</summary>
    /// <param name="arrival">When the rows reached the gateway.</param>
    public List<SensorEvent> For(SpoolRows rows, StreamKind stream, IReadOnlyList<Refusal> refusals, TimeRange arrival)
    {
        HashSet<int> refused = [.. refusals.Select(refusal => refusal.Row)];
        Dictionary<long, TimeRange> open = [];
        List<SensorEvent> events = [];
        for (int row = 0; row < rows.CountOf(stream); row++)
        {
            (long sensor, long time) = stream == StreamKind.Samples
                ? (rows.Samples.Sensors[row], rows.Samples.Times[row])
                : (rows.Events[row].Sensor, rows.Events[row].Time);
            if (!refused.Contains(row))
            {
                unknown.Remove(sensor);
                Close(sensor, time);
            }
            else if (stream == StreamKind.Samples || IsReading(rows.Events[row]))
            {
                Extend(sensor, time);
            }
        }

        foreach ((long sensor, TimeRange run) in open.ToArray())
        {
            Close(sensor, next: null);
            if (unknown.Add(sensor))
            {
                long since = IsTimely(run.From) ? run.From : arrival.From;
                events.Add(new SensorEvent(since, sensor, EventKinds.Bad, BadDataLost, nameof(BadDataLost)));
            }
        }

        return events;

        bool IsTimely(long time) => time > arrival.From - MostSkew && time < arrival.To + MostSkew;

        void Extend(long sensor, long time)
        {
            // A clock that jumps must not make one gap of all the years between.
            if (open.TryGetValue(sensor, out TimeRange run) && (time < run.From || time - run.To > MostSkew))
            {
                Close(sensor, next: null);
            }

            open[sensor] = open.TryGetValue(sensor, out run) ? run with { To = Math.Max(run.To, time + 1) } : new(time, time + 1);
        }

        void Close(long sensor, long? next)
        {
            if (!open.Remove(sensor, out TimeRange run))
            {
                return;
            }

            long until = next is long time && time > run.To && time - run.To < MostSkew ? time : run.To;
            if (run.From >= 0 && until <= Micros.MaxTime)
            {
                events.Add(new Gap(sensor, run.From, until, Reason).ToRow());
            }

            if (!IsTimely(run.From))
            {
                until = next is long end && end > arrival.From && IsTimely(end) ? end : arrival.To;
                events.Add(new Gap(sensor, arrival.From, until, Reason).ToRow());
            }
        }
    }

    private static bool IsReading(SensorEvent row) =>
        row.Kind is not (EventKinds.Gap or EventKinds.Conflict) && !EventKinds.IsAboutAlarm(row.Kind);
}
