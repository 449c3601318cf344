namespace SciTS.Archive.Querying;

/// <summary>Asks Q1-Q5 in pieces that keep the order of rows the same on every database, and the memory flat.</summary>
internal sealed class SampleQueryPrinter(IQueryReader reader, QueryRequest request, AnswerOutput output)
{
    /// <summary>So many sensors are asked one by one, which keeps their order.</summary>
    private const int FewSensors = 20;
    private const int SensorsAtOnce = 10_000;
    private const long BucketsAtOnce = 250_000;

    public Task PrintAsync(SensorInfo[] sensors, CancellationToken cancel) => request.Kind switch
    {
        QueryKind.Q1 => PrintBySensorAsync(sensors, ids => new RawQuery(request.Range, ids), cancel),
        QueryKind.Q2 => reader.ReadAsync(
            new OutOfRangeQuery(
                request.Range,
                Exactly(1, "one sensor", sensors)[0],
                request.Bucket,
                request.Min ?? double.NegativeInfinity,
                request.Max ?? double.PositiveInfinity),
            output.Printing<AnswerRow>((csv, row) => csv.Time(row.Time).Number(row.Value).Number(row.Max)),
            cancel),
        QueryKind.Q3 => reader.ReadAsync(
            new AggregateQuery(request.Range, Array.ConvertAll(sensors, sensor => sensor.Id), request.Aggregate),
            output.Printing<AnswerRow>((csv, row) => csv.Number(row.Value)),
            cancel),
        QueryKind.Q4 => PrintBySensorAsync(
            sensors, ids => new DownsampleQuery(request.Range, ids, request.Bucket, request.Aggregate), cancel),
        _ => PrintDifferenceAsync(Exactly(2, "two sensors", sensors), cancel),
    };

    /// <summary>InfluxDB sorts ids as text and the others as numbers, which agree among ids of one length.</summary>
    private static IEnumerable<long[]> Pieces(long[] ids) => ids.Length <= FewSensors
        ? ids.Chunk(1)
        : ids.Order().GroupBy(id => $"{id}".Length).SelectMany(alike => alike.Chunk(SensorsAtOnce));

    private long[] Exactly(int count, string words, SensorInfo[] sensors)
    {
        if (sensors.Length != count)
        {
            throw new BadInputException($"{request.Title} takes {words}, but --sensors names {sensors.Length}.");
        }

        return Array.ConvertAll(sensors, sensor => sensor.Id);
    }

    private async Task PrintBySensorAsync(SensorInfo[] sensors, Func<long[], Query> queryOf, CancellationToken cancel)
    {
        Dictionary<long, string> names = sensors.ToDictionary(sensor => sensor.Id, sensor => sensor.Name);
        Action<AnswerRow> print =
            output.Printing<AnswerRow>((csv, row) => csv.Time(row.Time).Text(names[row.Sensor]).Number(row.Value));
        foreach (long[] ids in Pieces(Array.ConvertAll(sensors, sensor => sensor.Id)))
        {
            await reader.ReadAsync(queryOf(ids), print, cancel);
            output.NoteProgress();
        }
    }

    private async Task PrintDifferenceAsync(long[] pair, CancellationToken cancel)
    {
        Action<AnswerRow> print = output.Printing<AnswerRow>((csv, row) => csv.Time(row.Time).Number(row.Value));
        List<TimeRange> windows = await FindWindowsAsync(pair[0], cancel);
        foreach (TimeRange window in windows)
        {
            await reader.ReadAsync(
                new DifferenceQuery(window, pair[0], pair[1], request.Bucket, request.Aggregate), print, cancel);
        }
    }

    /// <summary>
    /// For InfluxDB the client holds one sensor's buckets, so a long range is cut into the windows that have samples.
    /// </summary>
    private async Task<List<TimeRange>> FindWindowsAsync(long sensor, CancellationToken cancel)
    {
        (long from, long to) = request.Range;
        long buckets = Math.Max(BucketsAtOnce, Micros.Hour / request.Bucket);
        if ((to - from) / request.Bucket <= buckets)
        {
            return [request.Range];
        }

        long length = buckets * request.Bucket;
        List<TimeRange> windows = [];
        await reader.ReadAsync(
            new DownsampleQuery(request.Range, [sensor], length, Aggregate.Count),
            window => windows.Add(new TimeRange(Math.Max(from, window.Time), Math.Min(to, window.Time + length))),
            cancel);
        return windows;
    }
}
