using CsCheck;
using SciTS.Benchmark.Generators;

namespace SciTS.Benchmark.Tests;

[Trait("Suite", "Fast")]
public class DataSetTests
{
    /// <summary>Kept tables depend on these. They come from a separate implementation of the definition, in Python.</summary>
    [Theory]
    [InlineData(1, 1, 0, 929312655, 143.02)]
    [InlineData(1, 2, 0, 914038142, 245.49)]
    [InlineData(1, 1, 1, 1489305978, 143.02)]
    [InlineData(7, 100000, 28799, 1402117532, 342.17)]
    public void Generators_never_change(long seed, long sensor, long index, double uniform, double signal)
    {
        Assert.Equal(uniform, Generator.Create(GeneratorKind.Uniform, seed).ValueAt(sensor, index));
        Assert.Equal(signal, Generator.Create(GeneratorKind.Signal, seed).ValueAt(sensor, index));
    }

    [Fact]
    public void Rows_do_not_depend_on_the_batch_size() =>
        Specs.Any.Select(Gen.Int[1, 30])
            .ForAll(c => Assert.Equal(Specs.RowsOf(c.Item1), Specs.RowsOf(c.Item1, batchSize: c.Item2)));

    [Fact]
    public void Every_sensor_is_covered_evenly_and_no_key_repeats() => Specs.Any.ForAll(spec =>
    {
        AnswerRow[] rows = Specs.RowsOf(spec);
        Assert.Equal(rows.Length, rows.DistinctBy(row => (row.Sensor, row.Time)).Count());
        Assert.Equal(Enumerable.Range(0, rows.Length).Select(i => (long)(i % spec.Sensors) + 1), rows.Select(row => row.Sensor));
    });

    [Fact]
    public void The_oracle_sees_exactly_the_rows_that_were_written() =>
        Gen.Select(Specs.Any, Gen.Double[0, 1], Gen.Double[-0.1, 1], Gen.Double[0, 1]).ForAll(c =>
        {
            (DataSpec spec, double share, double from, double length) = c;
            var data = new DataSet(spec);
            long span = data.Range.To - data.Range.From;
            var range = new TimeRange(data.Range.From + (long)(from * span), data.Range.From + (long)((from + length) * span));
            AnswerRow[] written = Specs.RowsOf(spec)[..(int)(share * spec.Rows)];

            Assert.Equal(
                written.Where(row => row.Sensor == spec.Sensors && row.Time >= range.From && row.Time < range.To)
                    .OrderBy(row => row.Time),
                data.SamplesOf(spec.Sensors, range, written.Length)
                    .Select(sample => new AnswerRow(sample.Time, spec.Sensors, sample.Value)));
        });

    [Fact]
    public void Later_rows_never_fall_into_a_complete_range() => Specs.Any.Select(Gen.Double[0, 1]).ForAll(c =>
    {
        int written = (int)(c.Item2 * c.Item1.Rows);
        long end = new DataSet(c.Item1).CompleteRange(written).To;
        Assert.DoesNotContain(Specs.RowsOf(c.Item1)[written..], row => row.Time < end);
    });

    [Theory]
    [InlineData(0)]
    [InlineData(1)]
    [InlineData(25)]
    public void The_stated_share_of_samples_is_late(double percent)
    {
        AnswerRow[] rows = Specs.RowsOf(Specs.Of(100, 100_000) with { LatePercent = percent, LatePeriods = 10 });
        long[] newest = new long[101];
        int late = rows.Count(row => (newest[row.Sensor] = Math.Max(newest[row.Sensor], row.Time)) > row.Time);
        Assert.InRange(100.0 * late / rows.Length, percent * 0.9, percent * 1.1);
    }

    [Fact]
    public void Irregular_times_spread_over_their_period()
    {
        AnswerRow[] rows = Specs.RowsOf(Specs.Of(10, 10_000) with { Timestamps = Timestamps.Irregular });
        Assert.All(rows.GroupBy(row => row.Time % Micros.Second / 100_000), tenth => Assert.InRange(tenth.Count(), 880, 1120));
    }

    [Fact]
    public void Uniform_values_are_whole_and_fill_31_bits_evenly()
    {
        double[] values = [.. Specs.RowsOf(Specs.Of(100, 80_000)).Select(row => row.Value!.Value)];
        Assert.All(values, value => Assert.True(double.IsInteger(value) && value is >= 0 and <= int.MaxValue));
        Assert.All(values.GroupBy(value => (int)value >> 28), eighth => Assert.InRange(eighth.Count(), 9_600, 10_400));
    }

    [Fact]
    public void A_signal_is_smooth_and_quantised_with_flat_stretches_and_spikes()
    {
        double[] values =
            [.. Specs.RowsOf(Specs.Of(1, 100_000) with { Generator = GeneratorKind.Signal }).Select(row => row.Value!.Value)];
        double[] calm = [.. values.Where(value => value <= 510)];
        double[] steps = [.. calm.Zip(calm[1..], (a, b) => Math.Abs(b - a))];

        Assert.All(values, value => Assert.Equal(Math.Round(value, 2), value));
        Assert.InRange(values.Count(value => value >= 610), 70, 130);
        Assert.InRange(steps.Max(), 0.1, 0.5);
        Assert.InRange(steps.Chunk(64).Count(part => part.Max() == 0), 150, 450);
    }
}
