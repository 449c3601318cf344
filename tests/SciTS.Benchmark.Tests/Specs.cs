using CsCheck;
using SciTS.Benchmark.Generators;

namespace SciTS.Benchmark.Tests;

internal static class Specs
{
    public static readonly Gen<DataSpec> Any =
        from sensors in Gen.Int[1, 9]
        from rows in Gen.Long[1, 400]
        from period in Gen.Long[1, Micros.Hour]
        from generator in Gen.Enum<GeneratorKind>()
        from timestamps in Gen.Enum<Timestamps>()
        from late in Gen.OneOfConst(0.0, 5, 50)
        from latePeriods in Gen.Long[2, 12]
        from seed in Gen.Long[0, 1000]
        select Of(sensors, rows) with
        {
            PeriodMicros = period,
            Generator = generator,
            Timestamps = timestamps,
            LatePercent = late,
            LatePeriods = latePeriods,
            Seed = seed,
        };

    public static DataSpec Of(int sensors, long rows) =>
        new() { Sensors = sensors, Rows = rows, StartMicros = 19_000 * Micros.Day, PeriodMicros = Micros.Second };

    /// <summary>The rows in the order in which they are written.</summary>
    public static AnswerRow[] RowsOf(DataSpec spec, int batchSize = 1000) => RowsOf(new DataSet(spec), batchSize);

    /// <summary>A row with several values gives one of these for each.</summary>
    public static AnswerRow[] RowsOf(IDataSet data, int batchSize = 1000)
    {
        var rows = new List<AnswerRow>();
        using var batch = new SampleBatch(1, data.Spec.Dimensions);
        for (long row = 0; row < data.Spec.Rows; row += batchSize)
        {
            data.Fill(batch, row, (int)Math.Min(batchSize, data.Spec.Rows - row));
            rows.AddRange(
                from i in Enumerable.Range(0, batch.Count)
                from dimension in Enumerable.Range(0, batch.Dimensions)
                select new AnswerRow(batch.Times[i], batch.Sensors[i], batch.ValuesOf(dimension)[i], Dimension: dimension));
        }

        return [.. rows];
    }

    /// <summary>Checks the same cases on every run. CsCheck's own seed fixes only the first.</summary>
    public static void ForAll<T>(this Gen<T> cases, Action<T> check)
    {
        var random = new PCG(stream: 1, seed: 2026);
        for (int i = 0; i < 300; i++)
        {
            check(cases.Generate(random, null, out _));
        }
    }
}
