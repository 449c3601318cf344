using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Verification;

namespace SciTS.Benchmark.Tests;

/// <summary>Every expected value here was worked out on paper from the samples below.</summary>
[Trait("Suite", "Fast")]
public class OracleTests
{
    private static readonly TimeRange Everything = new(0, 1000);

    private static readonly Dictionary<long, Sample[]> Samples = new()
    {
        // Mean 5, and squared distances that add up to 32.
        [1] = [new(100, 2), new(110, 4), new(120, 4), new(199, 4), new(200, 5), new(250, 5), new(299, 7), new(400, 9)],
        [2] = [new(150, 10), new(160, 20), new(300, -1), new(499, 0.5)],
        [3] = [new(0, 2e9 + 1), new(1, 2e9 + 2), new(2, 2e9 + 3)],
    };

    private static readonly Oracle Oracle =
        new((sensor, range) => Samples[sensor].Where(s => s.Time >= range.From && s.Time < range.To));

    [Fact]
    public void Q1_lists_sensors_in_rising_order() => Assert.Equal(
        [new(199, 1, 4), new(200, 1, 5), new(150, 2, 10), new(160, 2, 20)],
        Rows(new RawQuery(new TimeRange(150, 250), [2, 1])));

    [Fact]
    public void Q2_takes_buckets_strictly_beyond_either_limit()
    {
        Assert.Equal(
            [new(100, 0, 2, 4), new(400, 0, 9, 9)], Rows(new OutOfRangeQuery(Everything, 1, 100, MinValue: 3, MaxValue: 7)));
        Assert.Empty(Rows(new OutOfRangeQuery(Everything, 1, 100, MinValue: 2, MaxValue: 9)));
    }

    [Theory]
    [InlineData(Aggregate.Avg, 5)]
    [InlineData(Aggregate.Min, 2)]
    [InlineData(Aggregate.Max, 9)]
    [InlineData(Aggregate.Sum, 40)]
    [InlineData(Aggregate.Count, 8)]
    [InlineData(Aggregate.Stddev, 2.138089935299395)]
    public void Q3_knows_every_function(Aggregate function, double expected) =>
        Assert.Equal(expected, Assert.Single(Rows(new AggregateQuery(Everything, [1], function))).Value!.Value, 1e-14);

    [Fact]
    public void Q3_pools_its_sensors() =>
        Assert.Equal([new(0, 0, 69.5)], Rows(new AggregateQuery(Everything, [1, 2], Aggregate.Sum)));

    [Fact]
    public void Q3_of_nothing_has_no_row() =>
        Assert.Empty(Rows(new AggregateQuery(new TimeRange(500, 600), [1], Aggregate.Count)));

    [Fact]
    public void A_large_offset_costs_the_deviation_no_precision() =>
        Assert.Equal([new(0, 0, 1)], Rows(new AggregateQuery(Everything, [3], Aggregate.Stddev)));

    [Fact]
    public void Q4_aligns_buckets_to_the_epoch_and_skips_empty_ones() => Assert.Equal(
        [new(100, 1, 12), new(200, 1, 17), new(400, 1, 9), new(100, 2, 30), new(300, 2, -1)],
        Rows(new DownsampleQuery(new TimeRange(105, 499), [1, 2], 100, Aggregate.Sum)));

    [Fact]
    public void One_sample_has_no_deviation() =>
        Assert.Equal([new(400, 1, null)], Rows(new DownsampleQuery(new TimeRange(300, 500), [1], 100, Aggregate.Stddev)));

    [Fact]
    public void Q5_is_second_minus_first_where_both_have_samples() =>
        Assert.Equal(
            [new(100, 0, 11.5), new(400, 0, -8.5)],
            Rows(new DifferenceQuery(Everything, First: 1, Second: 2, 100, Aggregate.Avg)));

    [Theory]
    [InlineData(Aggregate.Avg, 9e-9)]
    [InlineData(Aggregate.Sum, 40e-9)]
    [InlineData(Aggregate.Max, 0)]
    [InlineData(Aggregate.Count, 0)]
    public void Tolerance_follows_the_size_of_the_inputs(Aggregate function, double expected) =>
        Assert.Equal(expected, Oracle.Answer(new AggregateQuery(Everything, [1], function)).Single().Tolerance, 1e-20);

    private static AnswerRow[] Rows(Query query) => [.. Oracle.Answer(query).Select(expected => expected.Row)];
}
