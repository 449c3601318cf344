namespace SciTS.Archive.Timelines;

/// <summary>Folds one sensor's raw rows into summaries as its samples stream by.</summary>
/// <param name="steps">Its other readings.</param>
/// <param name="standIns">The summaries of the times whose raw rows were removed, in time order.</param>
/// <param name="endOfPart">Where the part that holds a time has to end.</param>
internal sealed class RawFolder(
    long sensor, Periods gaps, IEnumerable<Step> steps, Summary[] standIns, Func<long, long> endOfPart)
{
    private readonly Queue<Step> waiting = new(steps.Order(Comparer<Step>.Create(Step.Compare)));
    private readonly long[] cuts = [.. standIns.SelectMany(standIn => new[] { standIn.FirstTime, standIn.LastTime + 1 })];
    private readonly List<Summary> parts = [];
    private Tally? tally;
    private long partEnd;

    public void Add(long time, double value)
    {
        AddStepsBefore(time);
        TallyFor(time).AddSample(time, value);
    }

    /// <returns>In any order.</returns>
    public IEnumerable<Summary> Finish()
    {
        AddStepsBefore(long.MaxValue);
        EndPart();
        if (standIns is [])
        {
            return parts;
        }

        // Each part lies wholly inside the readings of one stand-in, or outside all of them.
        Dictionary<long, Summary> byEnd = standIns.ToDictionary(standIn => standIn.LastTime + 1);
        List<Summary> outside = [];
        foreach (Summary part in parts)
        {
            long end = TimeMath.NextIn(cuts, part.FirstTime);
            if (byEnd.TryGetValue(end, out Summary? standIn) && standIn.FirstTime <= part.FirstTime)
            {
                byEnd[end] = Reconcile(standIn, part);
            }
            else
            {
                outside.Add(part);
            }
        }

        return outside.Concat(byEnd.Values);
    }

    /// <summary>
    /// Raw rows among removed ones may be those same rows, kept or imported again, so they cannot be added. They replace the
    /// summary if they seem to be all of them, and otherwise only widen its extremes. Doing so twice changes nothing.
    /// </summary>
    private static Summary Reconcile(Summary standIn, Summary raw)
    {
        if (raw.FirstTime == standIn.FirstTime && raw.LastTime == standIn.LastTime && raw.Count >= standIn.Count)
        {
            return raw;
        }

        return raw.Count == 0 || standIn.Count == 0
            ? standIn
            : standIn with { Min = Math.Min(standIn.Min, raw.Min), Max = Math.Max(standIn.Max, raw.Max) };
    }

    private void AddStepsBefore(long time)
    {
        while (waiting.Count > 0 && waiting.Peek().Time < time)
        {
            Step step = waiting.Dequeue();
            TallyFor(step.Time).Add(step);
        }
    }

    private Tally TallyFor(long time)
    {
        if (tally is null || time >= partEnd)
        {
            EndPart();
            tally = new Tally(gaps);
            partEnd = Math.Min(endOfPart(time), TimeMath.NextIn(cuts, time));
        }

        return tally;
    }

    private void EndPart()
    {
        if (tally is not null)
        {
            parts.Add(tally.ToSummary(sensor, time: 0, length: 0));
        }
    }
}
