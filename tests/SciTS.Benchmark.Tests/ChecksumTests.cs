using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Verification;

namespace SciTS.Benchmark.Tests;

[Trait("Suite", "Fast")]
public class ChecksumTests
{
    private static readonly DataSpec Spec = Specs.Of(1000, 600_000);

    private static readonly Dictionary<string, Action<List<AnswerRow>>> Faults = new()
    {
        ["a lost row"] = rows => rows.RemoveAt(5),
        ["a doubled row"] = rows => rows.Add(rows[5]),
        ["a row long before"] = rows => rows.Add(rows[5] with { Time = 0 }),
        ["a row long after"] = rows => rows.Add(rows[5] with { Time = Micros.MaxTime }),
        ["a value off by one"] = rows => rows[^1] = rows[^1] with { Value = rows[^1].Value + 1 },
        ["a last bit"] = rows => rows[5] = rows[5] with { Value = Math.BitIncrement(rows[5].Value!.Value) },
        ["swapped sensors"] = rows => (rows[0], rows[700]) = (rows[0] with { Sensor = 701 }, rows[700] with { Sensor = 1 }),
    };

    [Theory]
    [InlineData(GeneratorKind.Uniform, true)]
    [InlineData(GeneratorKind.Uniform, false)]
    [InlineData(GeneratorKind.Signal, false)]
    public void The_right_rows_pass_in_any_order(GeneratorKind generator, bool bits) =>
        Assert.Null(Check(Spec with { Generator = generator }, rows => rows.Reverse(), bits));

    [Theory]
    [InlineData("a lost row", true)]
    [InlineData("a doubled row", false)]
    [InlineData("a row long before", true)]
    [InlineData("a row long after", true)]
    [InlineData("a value off by one", false)]
    [InlineData("a last bit", true)]
    [InlineData("swapped sensors", true)]
    public void A_fault_is_found(string fault, bool bits) => Assert.NotNull(Check(Spec, Faults[fault], bits));

    [Fact]
    public void A_sum_shows_one_step_of_a_signal() => Assert.NotNull(
        Check(
            Spec with { Generator = GeneratorKind.Signal },
            rows => rows[5] = rows[5] with { Value = rows[5].Value + 0.01 },
            bits: false));

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void Values_in_each_others_columns_are_found(bool bits)
    {
        DataSpec wide = Specs.Of(10, 1000) with { Dimensions = 3 };
        Assert.Null(Check(wide, rows => rows.Reverse(), bits));
        Assert.NotNull(
            Check(wide, rows => (rows[1], rows[2]) = (rows[1] with { Dimension = 2 }, rows[2] with { Dimension = 1 }), bits));
    }

    private static WrongSlice? Check(DataSpec spec, Action<List<AnswerRow>> change, bool bits)
    {
        var expected = new ExpectedChecksums(new DataSet(spec), spec.Rows, CancellationToken.None);
        List<AnswerRow> rows = [.. Specs.RowsOf(spec)];
        change(rows);
        IEnumerable<IGrouping<long, AnswerRow>> slices = rows.GroupBy(row => Micros.Bucket(row.Time, expected.SliceLength));
        return expected.FirstDifference([.. slices.Select(slice => new SliceChecksum(
            slice.Key,
            slice.Count(row => row.Dimension == 0),
            bits ? slice.Aggregate(0UL, (sum, row) => sum + WeightedBits(row)) : null,
            bits ? null : slice.Sum(row => SliceChecksum.WeightOf(row.Dimension) * row.Value)))]);
    }

    private static ulong WeightedBits(AnswerRow row) =>
        SliceChecksum.WeightOf(row.Dimension) * SliceChecksum.BitsOf(row.Sensor, row.Value!.Value);
}
