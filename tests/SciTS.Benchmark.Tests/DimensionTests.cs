using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Verification;

namespace SciTS.Benchmark.Tests;

[Trait("Suite", "Fast")]
public class DimensionTests
{
    private static readonly DataSpec Small = Specs.Of(3, 9) with { Dimensions = 2 };
    private static readonly Oracle Oracle = Oracle.Of(new DataSet(Small), Small.Rows);
    private static readonly RawQuery FirstFour =
        new(new TimeRange(0, Micros.MaxTime), [1, 2, 3]) { Limit = 4, AllDimensions = true };

    [Fact]
    public void Further_dimensions_leave_the_first_as_it_was_and_the_oracle_knows_them() => Specs.Any.ForAll(spec =>
    {
        var data = new DataSet(spec with { Dimensions = 3 });
        AnswerRow[] rows = Specs.RowsOf(data, batchSize: 7);
        var query = new RawQuery(data.Range, [.. Enumerable.Range(0, spec.Sensors + 2).Select(id => (long)id)])
        {
            AllDimensions = true,
        };

        Assert.Equal(Specs.RowsOf(spec), rows.Where(row => row.Dimension == 0));
        Assert.Equal(
            rows.OrderBy(row => (row.Sensor, row.Time)),
            Oracle.Of(data, spec.Rows).Answer(query).Select(expected => expected.Row));
    });

    [Fact]
    public void Fractions_lie_below_one_and_differ_between_dimensions()
    {
        double[] values =
        [
            .. Specs.RowsOf(Specs.Of(10, 1000) with { Dimensions = 4, Generator = GeneratorKind.Fraction })
                .Select(row => row.Value!.Value),
        ];
        Assert.Equal(4000, values.Distinct().Count(value => value is >= 0 and < 1));
        Assert.Equal(0.5, values.Average(), 0.02);
    }

    /// <summary>Rows are numbered as they are written: three sensors at each of three times.</summary>
    [Theory]
    [InlineData(true, 0, 1, 2, 3)]
    [InlineData(true, 2, 1, 0, 5)]
    [InlineData(false, 0, 1, 2)]
    [InlineData(false, 0, 1, 2, 3, 4)]
    [InlineData(false, 0, 1, 3, 4)]
    [InlineData(false, 0, 1, 2, 6)]
    [InlineData(false, 0, 1, 2, 2)]
    [InlineData(false, 3, 0, 1, 2)]
    public void A_limit_takes_the_earliest_rows_and_any_of_the_last_time(bool isRight, params int[] rows) =>
        Assert.Equal(isRight, Oracle.FirstDifference(FirstFour, Answer(rows)) is null);

    [Fact]
    public void A_wrong_value_in_a_further_dimension_is_named()
    {
        AnswerRow[] answer = Answer([0, 1, 2, 5]);
        answer[^1] = answer[^1] with { Value = 0.5 };
        Assert.EndsWith("sensor=3 dimension=1 value=0.5", Oracle.FirstDifference(FirstFour, answer));
    }

    private static AnswerRow[] Answer(int[] rows) => [.. rows.SelectMany(row => Specs.RowsOf(Small).Skip(2 * row).Take(2))];
}
