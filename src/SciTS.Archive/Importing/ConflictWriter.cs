using System.Globalization;

namespace SciTS.Archive.Importing;

/// <summary>Stores the values that lost to an earlier one as <c>conflict</c> events, each once.</summary>
internal sealed class ConflictWriter(ImportConnection connection, long[] ids)
{
    /// <param name="conflicts">Sorted. Those of one sensor and time go together, which keeps them apart in InfluxDB.</param>
    public async Task StoreAsync(IEnumerable<SortedSample> conflicts, CancellationToken cancel)
    {
        List<SortedSample> waiting = [];
        foreach (SortedSample conflict in conflicts)
        {
            if (waiting.Count >= ImportConnection.SensorsAtOnce && !conflict.Repeats(waiting[^1]))
            {
                await DeliverAsync([.. waiting], cancel);
                waiting.Clear();
            }

            waiting.Add(conflict);
        }

        if (waiting.Count > 0)
        {
            await DeliverAsync([.. waiting], cancel);
        }
    }

    private async Task DeliverAsync(SortedSample[] conflicts, CancellationToken cancel)
    {
        SensorEvent[] events = Array.ConvertAll(conflicts, conflict => new SensorEvent(
            conflict.Time, ids[conflict.Sensor], EventKinds.Conflict, Status: 0,
            conflict.Value.ToString(CultureInfo.InvariantCulture)));
        long[] sensors = [.. events.Select(row => row.Sensor).Distinct()];
        SensorEvent[] missing = await FindMissingAsync(events, sensors, cancel);
        foreach (DeliveryKey key in ImportKeys.For(conflicts, sensors))
        {
            if (missing.Length > 0)
            {
                await connection.WriteAsync(key, missing, cancel);
                missing = await FindMissingAsync(events, sensors, cancel);
            }
        }

        if (missing.Length > 0)
        {
            throw connection.RowsNotKept("events");
        }
    }

    private async Task<SensorEvent[]> FindMissingAsync(SensorEvent[] events, long[] sensors, CancellationToken cancel)
    {
        HashSet<SensorEvent> missing = [.. events];
        var range = new TimeRange(events[0].Time, events[^1].Time + 1);
        await connection.ReadEventsAsync(range, sensors, row => missing.Remove(row), cancel);
        return Array.FindAll(events, missing.Contains);
    }
}
