using SciTS.Archive.History;
using SciTS.Archive.Output;

namespace SciTS.Archive.Querying;

/// <summary>Asks Q1-Q5 in pieces that keep the order of rows the same on every database, and the memory flat.</summary>
internal sealed class SampleQuestions(QuerySession session)
{
    /// <summary>So many sensors are asked one by one, which keeps their order.</summary>
    private const int FewSensors = 20;
    private const int SensorsAtOnce = 10_000;
    private const long BucketsAtOnce = 250_000;

    private static readonly Column Value = new("value", ColumnType.Number);

    private QueryRequest Request => session.Request;

    public async Task AnswerAsync()
    {
        SensorInfo[] sensors = await session.SensorsAsync();
        RequireCount(sensors);
        await NoteHeldValuesAsync(sensors);
        session.StateRange();
        await using IQueryReader reader = await session.Database.OpenReaderAsync(SampleTable.Monitoring, session.Cancel);
        await (Request.Kind switch
        {
            QueryKind.Q1 => WriteBySensorAsync(reader, sensors, ids => new RawQuery(Request.Range, ids)),
            QueryKind.Q2 => WriteOutOfRangeAsync(reader, sensors[0].Id),
            QueryKind.Q3 => WriteAggregateAsync(reader, sensors.Ids()),
            QueryKind.Q4 => WriteBySensorAsync(
                reader, sensors, ids => new DownsampleQuery(Request.Range, ids, Request.Bucket, Request.Aggregate)),
            _ => WriteDifferenceAsync(reader, sensors[0].Id, sensors[1].Id),
        });
    }

    /// <summary>InfluxDB sorts ids as text and the others as numbers, which agree among ids of one length.</summary>
    private static IEnumerable<long[]> Pieces(long[] ids) => ids.Length <= FewSensors
        ? ids.Chunk(1)
        : ids.Order().GroupBy(id => $"{id}".Length).SelectMany(alike => alike.Chunk(SensorsAtOnce));

    private void RequireCount(SensorInfo[] sensors)
    {
        string? wanted = (Request.Kind, sensors.Length) switch
        {
            (QueryKind.Q2, not 1) => "one sensor",
            (QueryKind.Q5, not 2) => "two sensors",
            _ => null,
        };
        if (wanted is not null)
        {
            throw new BadInputException(
                $"{Request.Title} takes {wanted}, but {Request.Option("sensors")} names {sensors.Length}.");
        }
    }

    /// <summary>Q1-Q5 see only samples, and a sensor that holds its value gives none.</summary>
    private async Task NoteHeldValuesAsync(SensorInfo[] sensors)
    {
        bool hasBuckets = Request.Kind is QueryKind.Q2 or QueryKind.Q4 or QueryKind.Q5;
        if (Request.From is null && !hasBuckets)
        {
            return;
        }

        TimeRange range = Request.Range;
        IArchive archive = await session.ArchiveAsync();
        var inOneBucket = new TrendRequest(sensors.Ids(), range, Micros.MaxTime + 1);
        Answer<TrendRow> totals = await archive.TrendAsync(inOneBucket, session.Cancel);
        HashSet<long> leftOut = [];
        await foreach (TrendRow total in totals.Rows.WithCancellation(session.Cancel))
        {
            // With fewer samples than it has known buckets, a sensor must be missing from some of them.
            double knownBuckets = hasBuckets ? Math.Floor(total.Known * (range.To - range.From) / Request.Bucket) : 0;
            if (total.Known > 0 && total.Count < Math.Max(1, knownBuckets))
            {
                leftOut.Add(total.Sensor);
            }

            session.Output.NoteProgress();
        }

        if (Array.FindAll(sensors, sensor => leftOut.Contains(sensor.Id)) is [_, ..] held)
        {
            session.Output.Head.Notes.Add(
                $"{Request.Title} sees only samples, and leaves out a value held by {held.Mention()}. "
                + "scits query trend takes such values in.");
        }
    }

    /// <summary>The readers hand over rows in a callback, so a slow target has to hold up their thread.</summary>
    private Task WriteAsync(IQueryReader reader, Query query, Func<AnswerRow, Cell[]> cellsOf) => reader.ReadAsync(
        query, row => session.Output.WriteAsync(cellsOf(row), session.Cancel).AsTask().GetAwaiter().GetResult(), session.Cancel);

    private async Task WriteBySensorAsync(IQueryReader reader, SensorInfo[] sensors, Func<long[], Query> queryOf)
    {
        Dictionary<long, string> names = sensors.NamesById();
        session.Output.Begin(Column.Time, Column.Sensor, Value);
        foreach (long[] ids in Pieces(sensors.Ids()))
        {
            await WriteAsync(reader, queryOf(ids), row => [row.Time, names[row.Sensor], row.Value]);
            session.Output.NoteProgress();
        }
    }

    private Task WriteOutOfRangeAsync(IQueryReader reader, long sensor)
    {
        double min = Request.Min ?? double.NegativeInfinity;
        double max = Request.Max ?? double.PositiveInfinity;
        var query = new OutOfRangeQuery(Request.Range, sensor, Request.Bucket, min, max);
        session.Output.Begin(Column.Time, new("min", ColumnType.Number), new("max", ColumnType.Number));
        return WriteAsync(reader, query, row => [row.Time, row.Value, row.Max]);
    }

    private Task WriteAggregateAsync(IQueryReader reader, long[] sensors)
    {
        session.Output.Begin(Value);
        return WriteAsync(reader, new AggregateQuery(Request.Range, sensors, Request.Aggregate), row => [row.Value]);
    }

    private async Task WriteDifferenceAsync(IQueryReader reader, long first, long second)
    {
        session.Output.Begin(Column.Time, Value);
        List<TimeRange> windows = await FindWindowsAsync(reader, first);
        foreach (TimeRange window in windows)
        {
            var query = new DifferenceQuery(window, first, second, Request.Bucket, Request.Aggregate);
            await WriteAsync(reader, query, row => [row.Time, row.Value]);
        }
    }

    /// <summary>
    /// For InfluxDB the client holds one sensor's buckets, so a long range is cut into the windows that have samples.
    /// </summary>
    private async Task<List<TimeRange>> FindWindowsAsync(IQueryReader reader, long sensor)
    {
        (long from, long to) = Request.Range;
        long buckets = Math.Max(BucketsAtOnce, Micros.Hour / Request.Bucket);
        if ((to - from) / Request.Bucket <= buckets)
        {
            return [Request.Range];
        }

        long length = buckets * Request.Bucket;
        List<TimeRange> windows = [];
        await reader.ReadAsync(
            new DownsampleQuery(Request.Range, [sensor], length, Aggregate.Count),
            window => windows.Add(new TimeRange(Math.Max(from, window.Time), Math.Min(to, window.Time + length))),
            session.Cancel);
        return windows;
    }
}
