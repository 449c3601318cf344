using SciTS.Benchmark.Generators;

namespace SciTS.Benchmark.Verification;

/// <summary>A sensor's samples within a range, in time order.</summary>
internal delegate IEnumerable<Sample> SampleSource(long sensor, TimeRange range);

internal readonly record struct ExpectedRow(AnswerRow Row, double Tolerance = 0);

/// <summary>Works out the right answer to any query, by rising sensor and time. It holds one bucket at a time.</summary>
/// <param name="samples">The first value of each row.</param>
/// <param name="furtherDimensions">The rows' other values.</param>
internal sealed class Oracle(SampleSource samples, params SampleSource[] furtherDimensions)
{
    public static Oracle Of(IDataSet data, long rows) =>
        Of(data.Spec.Dimensions, dimension => (sensor, range) => data.SamplesOf(sensor, range, rows, dimension));

    public static Oracle Of(int dimensions, Func<int, SampleSource> sourceOf) =>
        new(sourceOf(0), [.. Enumerable.Range(1, dimensions - 1).Select(sourceOf)]);

    /// <summary>How the answer is wrong, in words, or null if it is right.</summary>
    public string? FirstDifference(Query query, IReadOnlyList<AnswerRow> answer)
    {
        IEnumerable<ExpectedRow> expected =
            query is RawQuery { Limit: int limit } raw ? Earliest(raw, limit, answer) : Answer(query);
        return AnswerCheck.FirstDifference(query, expected, answer);
    }

    /// <summary>The answer without any limit.</summary>
    public IEnumerable<ExpectedRow> Answer(Query query) => query switch
    {
        RawQuery q => q.Sensors.Order().SelectMany(sensor => RowsOf(sensor, q.Range, q.AllDimensions)),

        OutOfRangeQuery q =>
            from bucket in Buckets(q.Sensor, q.Range, q.Interval)
            where bucket.Values.Min < q.MinValue || bucket.Values.Max > q.MaxValue
            select new ExpectedRow(new AnswerRow(bucket.Start, 0, bucket.Values.Min, bucket.Values.Max)),

        AggregateQuery q => Overall(q),

        DownsampleQuery q =>
            from sensor in q.Sensors.Order()
            from bucket in Buckets(sensor, q.Range, q.Interval)
            select new ExpectedRow(
                new AnswerRow(bucket.Start, sensor, bucket.Values.Get(q.Function)), bucket.Values.Tolerance(q.Function)),

        DifferenceQuery q =>
            from first in Buckets(q.First, q.Range, q.Interval)
            join second in Buckets(q.Second, q.Range, q.Interval) on first.Start equals second.Start
            select new ExpectedRow(
                new AnswerRow(first.Start, 0, second.Values.Get(q.Function) - first.Values.Get(q.Function)),
                Math.Max(first.Values.Tolerance(q.Function), second.Values.Tolerance(q.Function))),

        _ => throw new ArgumentOutOfRangeException(nameof(query)),
    };

    /// <summary>How many rows Q2 would give if its limits matched everything.</summary>
    public int BucketCount(OutOfRangeQuery query) => Buckets(query.Sensor, query.Range, query.Interval).Count();

    private IEnumerable<ExpectedRow> RowsOf(long sensor, TimeRange range, bool allDimensions)
    {
        double[][] further = allDimensions
            ? [.. furtherDimensions.Select(source => source(sensor, range).Select(sample => sample.Value).ToArray())]
            : [];
        int row = 0;
        foreach (Sample sample in samples(sensor, range))
        {
            for (int dimension = 0; dimension <= further.Length; dimension++)
            {
                double value = dimension == 0 ? sample.Value : further[dimension - 1][row];
                yield return new ExpectedRow(new AnswerRow(sample.Time, sensor, value, Dimension: dimension));
            }

            row++;
        }
    }

    /// <summary>
    /// Of the rows that share the last time, any may fill the limit, so those that the database chose are expected.
    /// </summary>
    private IEnumerable<ExpectedRow> Earliest(RawQuery query, int limit, IReadOnlyList<AnswerRow> answer)
    {
        (long Time, long Sensor)[] candidates =
        [
            .. from sensor in query.Sensors
               from sample in samples(sensor, query.Range).Take(limit)
               select (sample.Time, sensor),
        ];
        HashSet<(long, long)> chosen = [.. answer.Select(row => (row.Time, row.Sensor))];
        return candidates.OrderBy(row => row.Time).ThenByDescending(chosen.Contains).Take(limit)
            .GroupBy(row => row.Sensor, row => row.Time).OrderBy(times => times.Key)
            .SelectMany(times => RowsOf(times.Key, query.Range with { To = times.Last() + 1 }, query.AllDimensions));
    }

    private ExpectedRow[] Overall(AggregateQuery query)
    {
        var values = default(RunningAggregates);
        foreach (Sample sample in query.Sensors.SelectMany(sensor => samples(sensor, query.Range)))
        {
            values.Add(sample.Value);
        }

        return values.Count == 0
            ? []
            : [new ExpectedRow(new AnswerRow(0, 0, values.Get(query.Function)), values.Tolerance(query.Function))];
    }

    private IEnumerable<(long Start, RunningAggregates Values)> Buckets(long sensor, TimeRange range, long interval)
    {
        (long Start, RunningAggregates Values) bucket = default;
        foreach (Sample sample in samples(sensor, range))
        {
            long start = Micros.Bucket(sample.Time, interval);
            if (start != bucket.Start && bucket.Values.Count > 0)
            {
                yield return bucket;
                bucket = default;
            }

            bucket.Start = start;
            bucket.Values.Add(sample.Value);
        }

        if (bucket.Values.Count > 0)
        {
            yield return bucket;
        }
    }
}
