using SciTS.Archive.Timelines;

namespace SciTS.Archive.Retention;

/// <summary>
/// Each sensor's last row before a time. The archive has it from the summaries, but users' own SQL needs it in the raw tables,
/// and most databases can only drop whole partitions. So it is put back.
/// </summary>
internal sealed class StandingRows(IHistoryTables tables, long before)
{
    /// <summary>Each is a range of its own in the query.</summary>
    private const int EventsAtOnce = 100;

    private readonly Dictionary<long, TimedValue> samples = [];
    private readonly List<SensorEvent> events = [];

    public int Samples => samples.Count;

    public int Events => events.Count;

    public static async Task<StandingRows> FindAsync(Snapshot snapshot, long before, CancellationToken cancel)
    {
        var rows = new StandingRows(snapshot.Tables, before);
        Standing standing = await Standing.ReadAsync(snapshot, snapshot.Catalog.Ids, before, interruptions: null, cancel);
        ILookup<SensorState, KeyValuePair<long, Step>> byState = standing.Steps.ToLookup(each => each.Value.State);
        foreach ((long sensor, Step step) in byState[SensorState.Number])
        {
            rows.samples[sensor] = new TimedValue(step.Time, step.Number);
        }

        IEnumerable<long> imported = byState[SensorState.Ended].Select(each => each.Key);
        foreach ((long sensor, TimedValue last) in await rows.ReadLastAsync(imported, cancel))
        {
            rows.samples[sensor] = last;
        }

        IEnumerable<(long, long)> others = standing.Steps
            .Where(each => each.Value.State is not (SensorState.Number or SensorState.Ended))
            .Select(each => (each.Key, each.Value.Time));
        rows.events.AddRange(await rows.ReadEventsAsync(others, cancel));
        return rows;
    }

    /// <summary>Writes those that are gone.</summary>
    public async Task PutBackAsync(IMonitoringWriter writer, CancellationToken cancel)
    {
        Dictionary<long, TimedValue> left = await ReadLastAsync(samples.Keys, cancel);
        using var batch = new SampleBatch(samples.Count);
        foreach ((long sensor, TimedValue sample) in samples.OrderBy(each => each.Value.Time))
        {
            if (!left.TryGetValue(sensor, out TimedValue last) || last.Time < sample.Time)
            {
                batch.Add(sample.Time, sensor, sample.Value);
            }
        }

        SensorEvent[] gone = [.. events.Except(await ReadEventsAsync(events.Select(row => (row.Sensor, row.Time)), cancel))];

        // Rows are numbered by the server's clock, so that the numbers rise whichever gateway does this.
        long first = await tables.ReadClockAsync(cancel);
        await writer.WriteAsync(new DeliveryKey(DeliveryKey.StandingValues, first, first + batch.Count), batch, cancel);
        await writer.WriteAsync(new DeliveryKey(DeliveryKey.StandingValues, first, first + gone.Length), gone, cancel);
    }

    private async Task<Dictionary<long, TimedValue>> ReadLastAsync(IEnumerable<long> sensors, CancellationToken cancel)
    {
        Dictionary<long, TimedValue> last = [];
        foreach (long[] group in Catalog.InGroups(sensors))
        {
            await tables.ReadLastSamplesAsync(
                group, new TimeRange(0, before), equalTo: null, (sensor, time, value) => last[sensor] = new(time, value), cancel);
        }

        return last;
    }

    private async Task<List<SensorEvent>> ReadEventsAsync(IEnumerable<(long Sensor, long Time)> keys, CancellationToken cancel)
    {
        List<SensorEvent> found = [];
        foreach ((long Sensor, long Time)[] some in keys.Distinct().Chunk(EventsAtOnce))
        {
            var moments = new Periods(some.Select(key => new TimeRange(key.Time, key.Time + 1)));
            var filter = new RowFilter([.. some.Select(key => key.Sensor)], moments.Ranges) { Kinds = Step.Kinds };
            List<SensorEvent> rows = await tables.ReadEventsAsync(filter, cancel);
            found.AddRange(rows.Where(row => some.Contains((row.Sensor, row.Time))).Distinct());
        }

        return found;
    }
}
