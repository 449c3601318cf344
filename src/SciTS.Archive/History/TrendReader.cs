using System.Runtime.CompilerServices;
using SciTS.Archive.Timelines;

namespace SciTS.Archive.History;

/// <summary>Answers one request for a trend, a block of sensors and buckets at a time.</summary>
internal sealed class TrendReader(Snapshot snapshot, TrendRequest request, long now, int summariesAtOnce)
{
    /// <summary>About as many summaries as a long bucket is made of.</summary>
    private const int MostPerBucket = 32;

    private readonly Buckets buckets = new(request.Interval, request.Zone);
    private readonly LastHeard lastHeard = new(snapshot, request.Range.To, now);

    /// <summary>Whether a bucket has an edge that only the removed raw rows could serve.</summary>
    public bool IsCoarse => request.Range.From < snapshot.Progress.SummariesFrom || Edges()
        .Select(edge => Math.Max(edge, request.Range.From))
        .TakeWhile(edge => edge < snapshot.Progress.RawFrom)
        .Any(edge => edge % Summary.Quarter != 0);

    public async IAsyncEnumerable<TrendRow> ReadAsync([EnumeratorCancellation] CancellationToken cancel)
    {
        long inRange = ((request.Range.To - request.Range.From) / request.Interval) + 2;
        long atOnce = summariesAtOnce / Math.Clamp(request.Interval / Summary.Quarter, 1, MostPerBucket);
        int width = Math.Max(1, request.ByTime ? request.Sensors.Count : (int)Math.Min(atOnce / inRange, Change.MostSensors));
        foreach (long[] sensors in request.Sensors.Chunk(width))
        {
            List<SensorGroup> groups = [];
            foreach (long[] some in Catalog.InGroups(sensors))
            {
                groups.Add(await BeginAsync(some, cancel));
            }

            // Sensor by sensor, several sensors must share a single window.
            int length = request.ByTime || width == 1 ? (int)Math.Max(1, atOnce / sensors.Length) : int.MaxValue;
            foreach (Bucket[] window in AllBuckets().Chunk(length))
            {
                Dictionary<long, TrendRow[]> rows = [];
                foreach (SensorGroup group in groups)
                {
                    await ReadWindowAsync(group, window, rows, cancel);
                }

                IEnumerable<TrendRow> ordered = request.ByTime
                    ? Enumerable.Range(0, window.Length).SelectMany(bucket => sensors.Select(sensor => rows[sensor][bucket]))
                    : sensors.SelectMany(sensor => rows[sensor]);
                foreach (TrendRow row in ordered)
                {
                    yield return row;
                }
            }
        }
    }

    /// <summary>The start of each bucket, and then the range's end.</summary>
    private IEnumerable<long> Edges()
    {
        for (long edge = buckets.StartOf(request.Range.From); edge < request.Range.To; edge = buckets.EndOf(edge))
        {
            yield return edge;
        }

        yield return request.Range.To;
    }

    /// <summary>Where the raw rows are gone, a quarter of an hour goes to the bucket in which it begins.</summary>
    private IEnumerable<Bucket> AllBuckets()
    {
        long from = FirstEdge();
        foreach ((long start, long end) in Edges().Zip(Edges().Skip(1)))
        {
            long to = end < snapshot.Progress.RawFrom ? TimeMath.Ceiling(end, Summary.Quarter) : end;
            yield return new Bucket(start, new TimeRange(Kept(from), Kept(to)), Length: to - from);
            from = to;
        }
    }

    private long FirstEdge() =>
        request.Range.From < snapshot.Progress.RawFrom ? TimeMath.Floor(request.Range.From, Summary.Quarter) : request.Range.From;

    private long Kept(long time) => Math.Max(time, snapshot.Progress.SummariesFrom);

    private async Task<SensorGroup> BeginAsync(long[] sensors, CancellationToken cancel)
    {
        var range = new TimeRange(Kept(FirstEdge()), Kept(TimeMath.Ceiling(request.Range.To, Summary.Quarter)));
        Periods unsummarised = snapshot.Unsummarised(sensors);
        Interruptions interruptions = await Interruptions.ReadAsync(snapshot, sensors, range, unsummarised, cancel);
        Standing standing = await Standing.ReadAsync(snapshot, sensors, range.From, interruptions, cancel);
        Dictionary<long, long> heard = await lastHeard.OfAsync(sensors, interruptions, cancel);
        TrendLine[] lines = Array.ConvertAll(
            sensors,
            sensor => new TrendLine(sensor, interruptions.GapsOf(sensor), standing.Of(sensor), HeardUntil(heard[sensor])));
        return new SensorGroup(sensors, unsummarised, interruptions, lines);

        long HeardUntil(long time) => time >= request.Range.To ? TimeMath.End : time;
    }

    private async Task ReadWindowAsync(
        SensorGroup group, Bucket[] window, Dictionary<long, TrendRow[]> rows, CancellationToken cancel)
    {
        long[] edges = [window[0].Range.From, .. window.Select(bucket => bucket.Range.To)];
        var plan = ReadPlan.Cheapest(edges, group.Unsummarised, group.Sensors.Length);
        ILookup<long, Summary> parts = await PartReader.ReadAsync(
            snapshot, group.Sensors, plan, group.Interruptions, time => TimeMath.NextIn(edges, time), cancel);
        foreach (TrendLine line in group.Lines)
        {
            rows[line.Sensor] = line.Continue(window, parts[line.Sensor]);
        }
    }

    private sealed record SensorGroup(long[] Sensors, Periods Unsummarised, Interruptions Interruptions, TrendLine[] Lines);
}
