using SciTS.Benchmark.Generators;

namespace SciTS.Benchmark.Verification;

/// <summary>A sensor's samples within a range, in time order.</summary>
internal delegate IEnumerable<Sample> SampleSource(long sensor, TimeRange range);

internal readonly record struct ExpectedRow(AnswerRow Row, double Tolerance = 0);

/// <summary>Works out the right answer to any query, by rising sensor and time. It holds one bucket at a time.</summary>
internal sealed class Oracle(SampleSource samples)
{
    public static Oracle Of(DataSet data, long rows) => new((sensor, range) => data.SamplesOf(sensor, range, rows));

    public IEnumerable<ExpectedRow> Answer(Query query) => query switch
    {
        RawQuery q =>
            from sensor in q.Sensors.Order()
            from sample in samples(sensor, q.Range)
            select new ExpectedRow(new AnswerRow(sample.Time, sensor, sample.Value)),

        OutOfRangeQuery q =>
            from bucket in Buckets(q.Sensor, q.Range, q.Interval)
            where bucket.Values.Min < q.MinValue || bucket.Values.Max > q.MaxValue
            select new ExpectedRow(new AnswerRow(bucket.Start, 0, bucket.Values.Min, bucket.Values.Max)),

        AggregateQuery q => Overall(q),

        DownsampleQuery q =>
            from sensor in q.Sensors.Order()
            from bucket in Buckets(sensor, q.Range, q.Interval)
            select new ExpectedRow(new AnswerRow(bucket.Start, sensor, bucket.Values.Get(q.Function)), bucket.Values.Tolerance(q.Function)),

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

    private ExpectedRow[] Overall(AggregateQuery query)
    {
        var values = default(Summary);
        foreach (Sample sample in query.Sensors.SelectMany(sensor => samples(sensor, query.Range)))
        {
            values.Add(sample.Value);
        }

        return values.Count == 0 ? [] : [new ExpectedRow(new AnswerRow(0, 0, values.Get(query.Function)), values.Tolerance(query.Function))];
    }

    private IEnumerable<(long Start, Summary Values)> Buckets(long sensor, TimeRange range, long interval)
    {
        (long Start, Summary Values) bucket = default;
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
