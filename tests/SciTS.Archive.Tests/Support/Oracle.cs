using NodaTime;

namespace SciTS.Archive.Tests;

/// <summary>What a history means, worked out slowly and plainly from lists. It shares no code with the archive.</summary>
internal sealed class Oracle(IReadOnlyList<SensorInfo> catalog)
{
    public List<Reading> Readings { get; } = [];

    public List<Gap> Gaps { get; } = [];

    /// <summary>The last times of a sensor's imported files, which lie far apart.</summary>
    public List<(long Sensor, long Time)> FileEnds { get; } = [];

    public IEnumerable<Reading> Raw(long sensor, TimeRange range) =>
        Of(sensor).Where(row => row.Time >= range.From && row.Time < range.To && row.Unknown != UnknownReason.NotHeard);

    public Reading At(long sensor, long time, bool seesThroughGaps = false)
    {
        Reading row = Of(sensor).LastOrDefault(row => row.Time <= time, new(sensor, null, null, null, UnknownReason.NoValueYet));
        if (row.Unknown is not null)
        {
            return row.Unknown == UnknownReason.NotHeard ? row with { Time = row.Time - 1 } : row;
        }

        Gap[] gaps = seesThroughGaps ? [] : GapsOf(sensor);
        if (gaps.Any(gap => gap.From < time && time < gap.Until))
        {
            long since = time;
            while (gaps.Where(gap => gap.From < since && since < gap.Until).Min(gap => (long?)gap.From) is long earlier)
            {
                since = earlier;
            }

            return new Reading(sensor, since, null, null, UnknownReason.Gap);
        }

        return Heard(sensor) < time ? new Reading(sensor, Heard(sensor), null, null, UnknownReason.NotHeard) : row;
    }

    public IEnumerable<TrendRow> Trend(long sensor, TrendRequest request)
    {
        Reading[] readings = Of(sensor);
        Gap[] gaps = GapsOf(sensor);
        long heard = Heard(sensor);
        long[] fileEnds = [.. FileEnds.Where(end => end.Sensor == sensor).Select(end => end.Time)];
        IEnumerable<long> gapEdges = gaps.SelectMany(gap => new[] { gap.From, gap.Until });
        long[] changes = [.. readings.Select(row => row.Time!.Value), .. gapEdges, .. fileEnds, heard];
        long[] starts = BucketStarts(request);
        return starts.Zip(starts.Skip(1).Append(request.Range.To), RowOf);

        Reading ReadingAt(long time) => readings.LastOrDefault(row => row.Time <= time);

        TrendRow RowOf(long start, long to)
        {
            long from = Math.Max(start, request.Range.From);
            long[] moments = [.. changes.Where(time => time > from && time < to).Append(from).Distinct().Order()];
            (Reading Value, long Time, long Length)[] held = [.. moments.Zip(moments.Skip(1).Append(to))
                .Select(span => (Value: ReadingAt(span.First), span.First, span.Second - span.First))
                .Where(span => IsValue(span.Value) && span.First < heard && !fileEnds.Contains(span.First))
                .Where(span => !gaps.Any(gap => gap.From <= span.First && span.First < gap.Until))];
            Reading[] inside = Array.FindAll(readings, row => row.Time >= from && row.Time < to);
            Reading[] values =
                [.. held.Select(span => span.Value).Where(row => row.Time < from).Take(1), .. inside.Where(IsValue)];
            double?[] numbers = [.. values.Select(row => row.Number).Where(number => number is not null)];

            long numberTime = held.Where(span => span.Value.Number is not null).Sum(span => span.Length);
            bool endsInGap = inside is [.., var last] && gaps.Any(gap => gap.From < last.Time && last.Time < gap.Until);
            double? mean = numberTime > 0 ? held.Sum(span => span.Value.Number * span.Length) / numberTime
                : endsInGap ? null : numbers.LastOrDefault();
            return new TrendRow(
                sensor, start, mean, numbers.Min(), numbers.Max(), numbers.FirstOrDefault(), numbers.LastOrDefault(),
                inside.Count(row => row.Number is not null), (double)held.Sum(span => span.Length) / (to - from))
            {
                FirstText = values.FirstOrDefault().Text,
                LastText = values.LastOrDefault().Text,
            };
        }
    }

    private static bool IsValue(Reading row) => row.Number is not null || row.Text is not null;

    /// <summary>Looks at every moment at which the zone's clock could show the start of a bucket.</summary>
    private static long[] BucketStarts(TrendRequest request)
    {
        long step = request.Zone is null ? request.Interval : Math.Min(request.Interval, 15 * Micros.Minute);
        List<long> starts = [];
        for (long time = (request.Range.To - 1) / step * step; starts is [] || starts[^1] > request.Range.From; time -= step)
        {
            long offset = request.Zone?.GetUtcOffset(Instant.FromUnixTimeSeconds(time / Micros.Second)).Seconds ?? 0;
            if ((time + (offset * Micros.Second)) % request.Interval == 0)
            {
                starts.Add(time);
            }
        }

        return [.. starts.Order()];
    }

    /// <summary>At one time, numbers come first, then texts, and then the reasons to know nothing.</summary>
    private Reading[] Of(long sensor) =>
    [
        .. Readings.Where(row => row.Sensor == sensor)
            .Concat(FileEnds.Where(end => end.Sensor == sensor)
                .Select(end => new Reading(sensor, end.Time + 1, null, null, UnknownReason.NotHeard)))
            .OrderBy(row => (row.Time, row.Unknown, row.Text is not null, row.Number))
            .ThenBy(row => row.Text, StringComparer.Ordinal),
    ];

    private string SourceOf(long sensor) => catalog.Single(each => each.Id == sensor).Source;

    private long? HeartbeatOf(long sensor) =>
        catalog.SingleOrDefault(each => each.Name == $"scits.test.source.{SourceOf(sensor)}.up")?.Id;

    private Gap[] GapsOf(long sensor) => [.. Gaps.Where(gap => gap.Sensor == sensor || gap.Sensor == HeartbeatOf(sensor))];

    private long Heard(long sensor)
    {
        long? heartbeat = HeartbeatOf(sensor);
        HashSet<long> siblings = [.. catalog.Where(each => each.Source == SourceOf(sensor)).Select(each => each.Id)];
        long? stated = Readings.Where(row => row.Sensor == heartbeat && row.Number == 1).Max(row => row.Time)
            ?? FileEnds.Where(end => end.Sensor == sensor).Max(end => (long?)end.Time)
            ?? Readings.Where(row => siblings.Contains(row.Sensor)).Max(row => row.Time);
        return Math.Max(stated ?? 0, Readings.Where(row => row.Sensor == sensor).Max(row => row.Time) ?? 0);
    }
}
