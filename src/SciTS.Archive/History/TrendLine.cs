using SciTS.Archive.Timelines;

namespace SciTS.Archive.History;

/// <param name="Time">Its start, as the answer names it.</param>
/// <param name="Range">What is read for it. It is empty if the bucket lies inside a quarter whose raw rows are gone.</param>
/// <param name="Length">What the known time is a share of.</param>
internal readonly record struct Bucket(long Time, TimeRange Range, long Length);

/// <summary>Turns one sensor's summaries into the rows of a trend, carrying its value from bucket to bucket.</summary>
/// <param name="carried">The last reading before the first bucket.</param>
internal sealed class TrendLine(long sensor, Periods gaps, Step? carried, long heardUntil)
{
    private TrendRow previous = new() { Sensor = sensor };

    public long Sensor => sensor;

    /// <param name="parts">Those of these buckets, in time order.</param>
    public TrendRow[] Continue(Bucket[] buckets, IEnumerable<Summary> parts)
    {
        Queue<Summary> waiting = new(parts);
        var rows = new TrendRow[buckets.Length];
        for (int i = 0; i < rows.Length; i++)
        {
            Bucket bucket = buckets[i];
            rows[i] = bucket.Range.IsEmpty() ? previous with { Time = bucket.Time, Count = 0 } : RowOf(bucket, waiting);
            previous = rows[i];
        }

        return rows;
    }

    private TrendRow RowOf(Bucket bucket, Queue<Summary> waiting)
    {
        (long from, long to) = bucket.Range;
        long knownUntil = Math.Clamp(heardUntil, from, to);
        long firstReading = waiting.TryPeek(out Summary? next) && next.FirstTime < to ? next.FirstTime : knownUntil;
        var tally = new Tally(gaps);
        if (carried is { IsValue: true } value && gaps.LengthOutside(from, firstReading) > 0)
        {
            tally.Add(value with { Time = from });
        }

        while (waiting.TryPeek(out next) && next.FirstTime < to)
        {
            tally.Add(waiting.Dequeue());
            carried = Step.LastOf(next);
        }

        long lastReading = carried?.Time ?? from;
        tally.HoldUntil(Math.Max(knownUntil, lastReading));
        Summary whole = tally.ToSummary(sensor, bucket.Time, bucket.Length);
        double known = (double)(whole.NumberTime + whole.TextTime) / bucket.Length;
        var row = new TrendRow { Sensor = sensor, Time = bucket.Time, Count = whole.Count, Known = known };
        if (tally.HasNumber)
        {
            // A sample that held for no time, such as a file's last, is still a value, unless a gap hides it.
            bool hasMean = whole.NumberTime > 0 || Interruptions.GapAt(gaps, lastReading) is null;
            row = row with
            {
                Mean = hasMean ? whole.Mean : null,
                Min = whole.Min,
                Max = whole.Max,
                First = whole.First,
                Last = whole.Last,
            };
        }

        return row with { FirstText = whole.FirstText, LastText = whole.LastText };
    }
}
