namespace SciTS.Archive.Timelines;

/// <summary>
/// Each sensor's last reading before a time. It is looked for in ever longer summaries, so a constant that was set ten years ago
/// costs no more than one that was set last month.
/// </summary>
internal sealed class Standing
{
    /// <summary>For so few, one query for all levels is cheaper than stopping at the first that has their readings.</summary>
    private const int FewSensors = 200;

    private readonly Snapshot snapshot;
    private readonly long before;
    private readonly Dictionary<long, Step> steps = [];

    private Standing(Snapshot snapshot, long before) => (this.snapshot, this.before) = (snapshot, before);

    public IReadOnlyDictionary<long, Step> Steps => steps;

    /// <summary>Whether a later reading may have been among the raw rows that retention has removed.</summary>
    public bool IsCoarse { get; private set; }

    /// <param name="before">No earlier than the time from which summaries are kept.</param>
    /// <param name="interruptions">Null leaves out the ends of imported files that are not summarised.</param>
    public static async Task<Standing> ReadAsync(
        Snapshot snapshot, IEnumerable<long> sensors, long before, Interruptions? interruptions, CancellationToken cancel)
    {
        var standing = new Standing(snapshot, before);
        foreach (long[] group in Catalog.InGroups(sensors))
        {
            foreach (long sensor in group)
            {
                foreach (Step end in interruptions?.EndsOf(sensor) ?? [])
                {
                    standing.Offer(sensor, end);
                }
            }

            await standing.SearchAsync(group, cancel);
        }

        return standing;
    }

    public Step? Of(long sensor) => steps.TryGetValue(sensor, out Step step) ? step : null;

    private async Task SearchAsync(long[] sensors, CancellationToken cancel)
    {
        long start = snapshot.Progress.SummariesFrom;
        Stack<SummaryRange> pieces = new(ReadPlan.Shortest(new TimeRange(start, before), snapshot.Unsummarised(sensors)).Pieces);
        while (sensors.Length > 0 && pieces.TryPop(out SummaryRange piece))
        {
            List<SummaryRange> stage = [piece];
            while (!ReadPlan.IsRaw(piece) && sensors.Length <= FewSensors && pieces.Count > 0 && !ReadPlan.IsRaw(pieces.Peek()))
            {
                stage.Add(pieces.Pop());
            }

            await (ReadPlan.IsRaw(piece) ? ReadRawAsync(sensors, piece.Range, cancel) : ReadStoredAsync(sensors, stage, cancel));
            sensors = Array.FindAll(sensors, sensor => !(Of(sensor)?.Time >= stage[^1].Range.From));
        }

        if (sensors.Length > 0 && start > 0)
        {
            await ReadStoredAsync(sensors, [new SummaryRange(Length: 0, new TimeRange(start, start + 1))], cancel);
            await ReadRawAsync(sensors, new TimeRange(0, start), cancel);
        }
    }

    private async Task ReadRawAsync(long[] sensors, TimeRange range, CancellationToken cancel)
    {
        await snapshot.Tables.ReadLastSamplesAsync(
            sensors, range, equalTo: null, (sensor, time, value) => Offer(sensor, Step.OfSample(time, value)), cancel);
        var filter = new RowFilter(sensors, [range]) { Kinds = Step.Kinds };
        foreach (SensorEvent row in await snapshot.Tables.ReadEventsAsync(filter, cancel))
        {
            Offer(row.Sensor, Step.Of(row));
        }

        await ReadStoredAsync(sensors, snapshot.StandInsFor([range]), cancel);
    }

    private async Task ReadStoredAsync(long[] sensors, IReadOnlyList<SummaryRange> ranges, CancellationToken cancel)
    {
        foreach (Summary summary in await snapshot.ReadSummariesAsync(sensors, ranges, cancel))
        {
            Offer(summary.Sensor, Step.LastOf(summary));
            if (summary.FirstTime < before && summary.LastTime >= before)
            {
                IsCoarse = true;
                OfferFirstOf(summary);
            }
        }
    }

    /// <summary>Of the readings that are gone, the first is the only one known to lie before our time.</summary>
    private void OfferFirstOf(Summary summary)
    {
        if (summary.FirstText is string text)
        {
            Offer(summary.Sensor, new Step(summary.FirstTime, SensorState.Text, Text: text));
        }
        else if (summary.Count > 0)
        {
            Offer(summary.Sensor, Step.OfSample(summary.FirstTime, summary.First));
        }
    }

    private void Offer(long sensor, Step step)
    {
        if (step.Time < before && (Of(sensor) is not Step latest || Step.Compare(step, latest) > 0))
        {
            steps[sensor] = step;
        }
    }
}
