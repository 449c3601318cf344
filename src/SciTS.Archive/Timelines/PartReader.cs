namespace SciTS.Archive.Timelines;

/// <summary>Reads what a plan names, as summaries, whether those are stored or have to be made of raw rows.</summary>
internal static class PartReader
{
    /// <param name="endOfBucket">No summary of raw rows reaches past this, for the time at which it begins.</param>
    /// <returns>Each sensor's summaries in time order. They do not overlap.</returns>
    public static async Task<ILookup<long, Summary>> ReadAsync(
        Snapshot snapshot,
        IReadOnlyList<long> sensors,
        ReadPlan plan,
        Interruptions interruptions,
        Func<long, long> endOfBucket,
        CancellationToken cancel)
    {
        SummaryRange[] stored = [.. plan.Pieces.Where(piece => !ReadPlan.IsRaw(piece))];
        List<Summary> parts = await snapshot.ReadSummariesAsync(sensors, stored, cancel);
        var raw = new Periods(plan.Pieces.Where(ReadPlan.IsRaw).Select(piece => piece.Range));
        if (raw.Ranges.Count > 0)
        {
            parts.AddRange(await FoldAsync(snapshot, sensors, raw, interruptions, endOfBucket, cancel));
        }

        return parts.OrderBy(part => part.FirstTime).ToLookup(part => part.Sensor);
    }

    private static async Task<IEnumerable<Summary>> FoldAsync(
        Snapshot snapshot,
        IReadOnlyList<long> sensors,
        Periods raw,
        Interruptions interruptions,
        Func<long, long> endOfBucket,
        CancellationToken cancel)
    {
        var filter = new RowFilter(sensors, raw.Ranges);
        List<SensorEvent> events = await snapshot.Tables.ReadEventsAsync(filter with { Kinds = Step.Kinds }, cancel);
        ILookup<long, Step> steps = events.ToLookup(row => row.Sensor, Step.Of);
        List<Summary> expired = await snapshot.ReadSummariesAsync(sensors, snapshot.StandInsFor(raw.Ranges), cancel);
        ILookup<long, Summary> standIns = expired.OrderBy(summary => summary.Time).ToLookup(summary => summary.Sensor);
        Dictionary<long, RawFolder> folders = sensors.ToDictionary(sensor => sensor, FolderOf);

        (long Sensor, RawFolder Folder) current = (sensors[0], folders[sensors[0]]);
        await snapshot.Tables.ReadSamplesAsync(
            filter,
            (sensor, time, value) =>
            {
                if (sensor != current.Sensor)
                {
                    current = (sensor, folders[sensor]);
                }

                current.Folder.Add(time, value);
            },
            cancel);
        return folders.Values.SelectMany(folder => folder.Finish());

        RawFolder FolderOf(long sensor) => new(
            sensor,
            interruptions.GapsOf(sensor),
            steps[sensor].Concat(interruptions.EndsOf(sensor).Where(end => raw.Around(end.Time) is not null)),
            [.. standIns[sensor]],
            time => Math.Min(endOfBucket(time), raw.Around(time)!.Value.To));
    }
}
