namespace SciTS.Archive.Timelines;

/// <summary>
/// Finds where knowledge of sensors ends: at the last heartbeat of a gateway's source, at the end of an imported file, or, if
/// neither is stored, at the last reading of any sensor with the same origin. It never ends before a sensor's own last reading.
/// </summary>
/// <param name="until">The end of the question. Any time from then on is as good an answer as another.</param>
internal sealed class LastHeard(Snapshot snapshot, long until, long now)
{
    /// <summary>Three heartbeats at the usual interval. Without this, nothing would be known of the present moment.</summary>
    private const long StillHeard = 15 * Micros.Second;

    private readonly Dictionary<Origin, long> byHeartbeat = [];
    private readonly Dictionary<Origin, long> byReadings = [];

    public static async Task<Dictionary<long, long>> FindHeartbeatsAsync(
        IHistoryTables tables, long[] heartbeats, TimeRange range, CancellationToken cancel)
    {
        Dictionary<long, long> latest = [];
        range = range.Within(TimeMath.All);
        if (heartbeats.Length > 0 && !range.IsEmpty())
        {
            await tables.ReadLastSamplesAsync(heartbeats, range, equalTo: 1, (sensor, time, _) => latest[sensor] = time, cancel);
        }

        return latest;
    }

    public async Task<Dictionary<long, long>> OfAsync(
        IReadOnlyList<long> sensors, Interruptions interruptions, CancellationToken cancel)
    {
        Dictionary<long, long> heard = [];
        List<long> mayHaveLater = [];
        foreach (long sensor in sensors)
        {
            Origin origin = snapshot.Catalog.OriginOf(sensor);
            long stated = Math.Max(
                await ByHeartbeatAsync(origin, interruptions, cancel), interruptions.LastEndOf(SpanKind.Import, sensor) ?? -1);
            heard[sensor] = stated >= 0 ? stated : await ByReadingsAsync(origin, cancel);
            if (heard[sensor] < until && (stated >= 0 || !snapshot.Catalog.Has(sensor)))
            {
                mayHaveLater.Add(sensor);
            }
        }

        Standing last = await Standing.ReadAsync(snapshot, mayHaveLater, TimeMath.End, interruptions: null, cancel);
        foreach ((long sensor, Step step) in last.Steps)
        {
            heard[sensor] = Math.Max(heard[sensor], TimeOf(step));
        }

        return heard;
    }

    private static long TimeOf(Step step) => step.State == SensorState.Ended ? step.Time - 1 : step.Time;

    /// <returns>-1 without a heartbeat.</returns>
    private async ValueTask<long> ByHeartbeatAsync(Origin origin, Interruptions interruptions, CancellationToken cancel)
    {
        if (byHeartbeat.TryGetValue(origin, out long heard))
        {
            return heard;
        }

        long[] heartbeats = snapshot.Catalog.HeartbeatsOf(origin);
        heard = heartbeats.Max(sensor => interruptions.LastEndOf(SpanKind.Heard, sensor)) ?? -1;

        // Nearly always there is one near the question's end, so the years around it need not be read.
        long near = Math.Min(until, now);
        await SearchAsync(near - Micros.Hour, near + Micros.Hour, isNeeded: heard < until);
        await SearchAsync(near + Micros.Hour, TimeMath.End, isNeeded: heard < until);
        await SearchAsync(0, near - Micros.Hour, isNeeded: heard < near - Micros.Hour);
        if (heard < until && IsRecent(heard) && await IsUpAsync(heartbeats, heard, cancel))
        {
            heard = now;
        }

        return byHeartbeat[origin] = heard;

        async Task SearchAsync(long from, long to, bool isNeeded)
        {
            Dictionary<long, long> found =
                await FindHeartbeatsAsync(snapshot.Tables, isNeeded ? heartbeats : [], new TimeRange(from, to), cancel);
            heard = found.Values.Append(heard).Max();
        }
    }

    private async Task<bool> IsUpAsync(long[] heartbeats, long since, CancellationToken cancel)
    {
        bool isUp = false;
        await snapshot.Tables.ReadLastSamplesAsync(
            heartbeats, new TimeRange(since, TimeMath.End), equalTo: null, (_, _, value) => isUp |= value == 1, cancel);
        return isUp;
    }

    private async ValueTask<long> ByReadingsAsync(Origin origin, CancellationToken cancel)
    {
        if (!byReadings.TryGetValue(origin, out long heard))
        {
            Standing last =
                await Standing.ReadAsync(snapshot, snapshot.Catalog.SensorsOf(origin), TimeMath.End, interruptions: null, cancel);
            heard = last.Steps.Values.Select(TimeOf).DefaultIfEmpty().Max();
            byReadings[origin] = heard = IsRecent(heard) && origin.Source != Catalog.ImportSource ? now : heard;
        }

        return heard;
    }

    private bool IsRecent(long time) => time < now && time > now - StillHeard;
}
