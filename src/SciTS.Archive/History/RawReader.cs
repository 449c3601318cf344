using System.Runtime.CompilerServices;
using SciTS.Archive.Timelines;

namespace SciTS.Archive.History;

/// <summary>Hands over stored rows in the order asked for, holding only a portion of them at a time.</summary>
internal sealed class RawReader(IHistoryTables tables, int rowsAtOnce)
{
    /// <param name="standing">What each sensor is at the range's start, if that is to come first.</param>
    public async IAsyncEnumerable<Reading> ReadAsync(
        RawRequest request, Dictionary<long, Reading> standing, [EnumeratorCancellation] CancellationToken cancel)
    {
        Stack<long[]> groups = new(request.Sensors.Chunk(Change.MostSensors).Reverse());
        while (groups.TryPop(out long[]? sensors))
        {
            RowExtent extent = await tables.MeasureAsync(FilterOf(sensors, request.Range), cancel);
            if (sensors.Length > 1 && extent.Count > rowsAtOnce)
            {
                int width = (int)Math.Max(1, (long)sensors.Length * rowsAtOnce / extent.Count / 2);
                sensors.Chunk(width).Reverse().ToList().ForEach(groups.Push);
                continue;
            }

            await foreach (TimeRange portion in RowPortions.CutAsync(request.Range, unit: 1, LoadAsync, cancel))
            {
                Dictionary<long, List<Step>> steps = await ReadStepsAsync(sensors, portion, cancel);
                foreach (long sensor in sensors)
                {
                    if (standing.Remove(sensor, out Reading first) && first.Unknown is null && first.Time < request.Range.From)
                    {
                        yield return first;
                    }

                    foreach (Step step in steps[sensor])
                    {
                        yield return MomentReader.ReadingOf(sensor, step);
                    }
                }
            }

            async Task<(double, TimeRange)> LoadAsync(TimeRange range) =>
                LoadOf(range == request.Range ? extent : await tables.MeasureAsync(FilterOf(sensors, range), cancel));
        }
    }

    public async IAsyncEnumerable<SensorEvent> ReadAsync(EventsRequest request, [EnumeratorCancellation] CancellationToken cancel)
    {
        // Past the sensors that a query can name, it is cheaper to leave out the others here.
        HashSet<long>? wanted = request.Sensors?.Count > Change.MostSensors ? [.. request.Sensors] : null;
        var filter = new RowFilter(wanted is null ? request.Sensors : null, []) { Kinds = request.Kinds };
        await foreach (TimeRange portion in RowPortions.CutAsync(request.Range, unit: 1, LoadAsync, cancel))
        {
            List<SensorEvent> events = await tables.ReadEventsAsync(filter with { Ranges = [portion] }, cancel);
            foreach (SensorEvent row in events.Where(row => wanted?.Contains(row.Sensor) ?? true)
                .OrderBy(row => (row.Time, row.Sensor)).ThenBy(row => row.Kind, StringComparer.Ordinal))
            {
                yield return row;
            }
        }

        async Task<(double, TimeRange)> LoadAsync(TimeRange range) =>
            LoadOf(await tables.MeasureEventsAsync(filter with { Ranges = [range] }, cancel));
    }

    private static RowFilter FilterOf(long[] sensors, TimeRange range) => new(sensors, [range]);

    private (double, TimeRange) LoadOf(RowExtent extent) => ((double)extent.Count / rowsAtOnce, extent.Range);

    private async Task<Dictionary<long, List<Step>>> ReadStepsAsync(long[] sensors, TimeRange range, CancellationToken cancel)
    {
        Dictionary<long, List<Step>> steps = sensors.ToDictionary(sensor => sensor, _ => new List<Step>());
        RowFilter filter = FilterOf(sensors, range);
        await tables.ReadSamplesAsync(filter, (sensor, time, value) => steps[sensor].Add(Step.OfSample(time, value)), cancel);
        List<SensorEvent> events = await tables.ReadEventsAsync(filter with { Kinds = Step.Kinds }, cancel);
        events.ForEach(row => steps[row.Sensor].Add(Step.Of(row)));
        foreach (List<Step> own in steps.Values)
        {
            own.Sort(Step.Compare);
        }

        return steps;
    }
}
