namespace SciTS.Benchmark.Generators;

/// <summary>
/// The generated rows of a <see cref="DataSpec"/>. They come in rounds of one row from each of the sensors 1..N.
/// </summary>
internal sealed class DataSet : IDataSet
{
    private readonly Generator[] generators;
    private readonly ArrivalOrder arrival;
    private readonly Hash jitter;
    private readonly long rounds;

    public DataSet(DataSpec spec)
    {
        Spec = spec;
        rounds = (spec.Rows + spec.Sensors - 1) / spec.Sensors;
        generators = [.. Enumerable.Range(0, spec.Dimensions).Select(dimension => Generator.Create(spec, dimension))];
        arrival = new ArrivalOrder(spec, rounds);
        jitter = Hash.Of(spec.Seed, Hash.Use.Jitter);
    }

    public DataSpec Spec { get; }

    public TimeRange Range => new(Spec.StartMicros, PeriodStart(rounds));

    public TimeRange CompleteRange(long rows) =>
        rows == Spec.Rows ? Range : Range with { To = PeriodStart(arrival.CompleteAfter(rows / Spec.Sensors)) };

    public void Fill(SampleBatch batch, long firstRow, int count)
    {
        batch.Resize(count);
        for (int done = 0; done < count;)
        {
            (long round, long offset) = Math.DivRem(firstRow + done, Spec.Sensors);
            Range part = done..(done + (int)Math.Min(count - done, Spec.Sensors - offset));
            FillRound(batch, part, round, firstSensor: offset + 1);
            done = part.End.Value;
        }
    }

    public IEnumerable<Sample> SamplesOf(long sensor, TimeRange range, long rows, int dimension = 0)
    {
        if (sensor < 1 || sensor > Spec.Sensors)
        {
            yield break;
        }

        long first = Math.Max(0, (range.From - Spec.StartMicros) / Spec.PeriodMicros);
        for (long index = first; index < rounds && PeriodStart(index) < range.To; index++)
        {
            long time = TimeOf(sensor, index);
            long row = (arrival.RoundOf(index, sensor) * Spec.Sensors) + sensor - 1;
            if (time >= range.From && time < range.To && row < rows)
            {
                yield return new Sample(time, generators[dimension].ValueAt(sensor, index));
            }
        }
    }

    private void FillRound(SampleBatch batch, Range part, long round, long firstSensor)
    {
        Span<long> times = batch.Times[part], sensors = batch.Sensors[part];
        for (int i = 0; i < sensors.Length; i++)
        {
            sensors[i] = firstSensor + i;
        }

        if (arrival.IsInOrder && Spec.Timestamps == Timestamps.Regular)
        {
            times.Fill(PeriodStart(round));
            for (int dimension = 0; dimension < generators.Length; dimension++)
            {
                generators[dimension].Fill(batch.ValuesOf(dimension)[part], firstSensor, round);
            }

            return;
        }

        for (int i = 0; i < sensors.Length; i++)
        {
            long index = arrival.IndexIn(round, sensors[i]);
            times[i] = TimeOf(sensors[i], index);
            for (int dimension = 0; dimension < generators.Length; dimension++)
            {
                batch.ValuesOf(dimension)[part][i] = generators[dimension].ValueAt(sensors[i], index);
            }
        }
    }

    private long TimeOf(long sensor, long index)
    {
        long offset = Spec.Timestamps == Timestamps.Regular ? 0 : jitter.With(index).With(sensor).Below(Spec.PeriodMicros);
        return PeriodStart(index) + offset;
    }

    private long PeriodStart(long index) => Spec.StartMicros + (index * Spec.PeriodMicros);
}
