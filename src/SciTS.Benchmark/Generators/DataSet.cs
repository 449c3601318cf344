namespace SciTS.Benchmark.Generators;

internal readonly record struct Sample(long Time, double Value);

/// <summary>
/// The numbered rows that a <see cref="DataSpec"/> defines. They come in rounds of one sample from each of the sensors 1..N,
/// and any of them can be computed without the others.
/// </summary>
internal sealed class DataSet
{
    private readonly Generator generator;
    private readonly ArrivalOrder arrival;
    private readonly Hash jitter;
    private readonly long rounds;

    public DataSet(DataSpec spec)
    {
        Spec = spec;
        rounds = (spec.Rows + spec.Sensors - 1) / spec.Sensors;
        generator = Generator.Create(spec.Generator, spec.Seed);
        arrival = new ArrivalOrder(spec, rounds);
        jitter = Hash.Of(spec.Seed, Hash.Use.Jitter);
    }

    public DataSpec Spec { get; }

    public TimeRange Range => new(Spec.StartMicros, PeriodStart(rounds));

    /// <summary>The range of time to which rows after the first <paramref name="rows"/> add nothing.</summary>
    public TimeRange CompleteRange(long rows) =>
        rows == Spec.Rows ? Range : Range with { To = PeriodStart(arrival.CompleteAfter(rows / Spec.Sensors)) };

    public void Fill(SampleBatch batch, long firstRow, int count)
    {
        batch.Resize(count);
        for (int done = 0; done < count;)
        {
            (long round, long offset) = Math.DivRem(firstRow + done, Spec.Sensors);
            Range part = done..(done + (int)Math.Min(count - done, Spec.Sensors - offset));
            FillRound(batch.Times[part], batch.Sensors[part], batch.Values[part], round, firstSensor: offset + 1);
            done = part.End.Value;
        }
    }

    /// <summary>The sensor's samples among the first <paramref name="rows"/> rows, in time order.</summary>
    public IEnumerable<Sample> SamplesOf(long sensor, TimeRange range, long rows)
    {
        long first = Math.Max(0, (range.From - Spec.StartMicros) / Spec.PeriodMicros);
        for (long index = first; index < rounds && PeriodStart(index) < range.To; index++)
        {
            long time = TimeOf(sensor, index);
            long row = (arrival.RoundOf(index, sensor) * Spec.Sensors) + sensor - 1;
            if (time >= range.From && time < range.To && row < rows)
            {
                yield return new Sample(time, generator.ValueAt(sensor, index));
            }
        }
    }

    private void FillRound(Span<long> times, Span<long> sensors, Span<double> values, long round, long firstSensor)
    {
        for (int i = 0; i < sensors.Length; i++)
        {
            sensors[i] = firstSensor + i;
        }

        if (arrival.IsInOrder && Spec.Timestamps == Timestamps.Regular)
        {
            times.Fill(PeriodStart(round));
            generator.Fill(values, firstSensor, round);
            return;
        }

        for (int i = 0; i < sensors.Length; i++)
        {
            long index = arrival.IndexIn(round, sensors[i]);
            times[i] = TimeOf(sensors[i], index);
            values[i] = generator.ValueAt(sensors[i], index);
        }
    }

    private long TimeOf(long sensor, long index) =>
        PeriodStart(index) + (Spec.Timestamps == Timestamps.Regular ? 0 : jitter.With(index).With(sensor).Below(Spec.PeriodMicros));

    private long PeriodStart(long index) => Spec.StartMicros + (index * Spec.PeriodMicros);
}
