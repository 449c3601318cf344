namespace SciTS.Benchmark.Generators;

internal readonly record struct Sample(long Time, double Value);

/// <summary>Numbered rows, any of which can be had without the others.</summary>
internal interface IDataSet
{
    DataSpec Spec { get; }

    TimeRange Range { get; }

    /// <summary>The range of time to which rows after the first <paramref name="rows"/> add nothing.</summary>
    TimeRange CompleteRange(long rows);

    void Fill(SampleBatch batch, long firstRow, int count);

    /// <summary>The sensor's samples among the first <paramref name="rows"/> rows, in time order.</summary>
    IEnumerable<Sample> SamplesOf(long sensor, TimeRange range, long rows, int dimension = 0);
}
