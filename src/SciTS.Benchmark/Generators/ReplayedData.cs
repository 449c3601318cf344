namespace SciTS.Benchmark.Generators;

/// <summary>
/// A recording as a data set, in time order. It starts over in laps until its span is filled. Sensors beyond the recorded
/// ones are copies of them in turn: a copy has the same times, and begins elsewhere among the values.
/// </summary>
internal sealed class ReplayedData : IDataSet
{
    private readonly RecordedSeries[] series;
    private readonly int sensors;
    private readonly long firstTime;
    private readonly long lapLength;
    private readonly Hash copies;

    /// <summary>The recorded samples by time and then sensor. Each stands for one row per copy of its sensor.</summary>
    private readonly (int Series, int Index)[] order;

    /// <summary>By series and index, the first of those rows within a lap.</summary>
    private readonly long[][] firstRows;

    private readonly long rowsPerLap;

    /// <param name="start">Null for the recording's own, and likewise <paramref name="span"/>.</param>
    public ReplayedData(Recording recording, int sensors, long? start, long? span, long seed)
    {
        this.sensors = sensors;
        series = [.. recording.Series.Take(sensors)];
        firstTime = series.Min(each => each.Times[0]);
        lapLength = series.Max(each => each.Times[^1]) - firstTime + ShortestStep(series);
        copies = Hash.Of(seed, Hash.Use.Copy);
        order = InTimeOrder(series);
        firstRows = Array.ConvertAll(series, each => new long[each.Times.Length]);
        foreach ((int source, int index) in order)
        {
            firstRows[source][index] = rowsPerLap;
            rowsPerLap += CopiesOf(source);
        }

        Range = new TimeRange(start ?? firstTime, (start ?? firstTime) + (span ?? lapLength));
        (long laps, long rest) = Math.DivRem(span ?? lapLength, lapLength);
        int cut = CountWhile(place => OffsetAt(place) < rest);
        long rows = long.CreateSaturating(((Int128)laps * rowsPerLap) + (cut < order.Length ? FirstRowAt(cut) : rowsPerLap));
        Spec = new DataSpec
        {
            Sensors = sensors,
            StartMicros = Range.From,
            // A sensor's mean, by which windows are placed and answers are sized.
            PeriodMicros = (long)Math.Ceiling((Range.To - Range.From) / Math.Ceiling((double)rows / sensors)),
            Rows = rows,
            Seed = seed,
            Recording = new RecordingSpec(
                recording.Name, recording.Series.Sum(each => (long)each.Times.Length), recording.Digest()),
        };
    }

    public DataSpec Spec { get; }

    public TimeRange Range { get; }

    public TimeRange CompleteRange(long rows)
    {
        (long lap, long row) = Math.DivRem(rows, rowsPerLap);
        return rows == Spec.Rows ? Range : Range with { To = LapStart(lap) + OffsetAt(PlaceOf(row)) };
    }

    public void Fill(SampleBatch batch, long firstRow, int count)
    {
        batch.Resize(count);
        Span<long> times = batch.Times, ids = batch.Sensors;
        Span<double> values = batch.Values;
        (long lap, long row) = Math.DivRem(firstRow, rowsPerLap);
        int place = PlaceOf(row);
        long copy = row - FirstRowAt(place);
        for (int i = 0; i < count; copy = 0)
        {
            (int source, int index) = order[place];
            long time = LapStart(lap) + OffsetAt(place);
            for (long sensor = (copy * series.Length) + source + 1; sensor <= sensors && i < count; sensor += series.Length, i++)
            {
                (times[i], ids[i], values[i]) = (time, sensor, ValueOf(sensor, source, index));
            }

            place++;
            if (place == order.Length)
            {
                (lap, place) = (lap + 1, 0);
            }
        }
    }

    public IEnumerable<Sample> SamplesOf(long sensor, TimeRange range, long rows, int dimension = 0)
    {
        (int copy, int source) = Math.DivRem((int)sensor - 1, series.Length);
        long[] times = series[source].Times;
        (long lap, long offset) = Math.DivRem(Math.Max(0, range.From - Range.From), lapLength);
        int index = Array.BinarySearch(times, firstTime + offset);
        for (index = index < 0 ? ~index : index; ; index++)
        {
            if (index >= times.Length)
            {
                (lap, index) = (lap + 1, 0);
            }

            long time = LapStart(lap) + times[index] - firstTime;
            if (time >= range.To || (lap * rowsPerLap) + firstRows[source][index] + copy >= rows)
            {
                yield break;
            }

            yield return new Sample(time, ValueOf(sensor, source, index));
        }
    }

    /// <summary>The pause between laps, which keeps a regular recording on its grid.</summary>
    private static long ShortestStep(RecordedSeries[] series) => series
        .SelectMany(each => each.Times.Skip(1).Zip(each.Times, (later, earlier) => later - earlier))
        .DefaultIfEmpty(Micros.Second)
        .Min();

    private static (int Series, int Index)[] InTimeOrder(RecordedSeries[] series)
    {
        var order = new (int Series, int Index)[series.Sum(each => each.Times.Length)];
        var next = new PriorityQueue<(int Series, int Index), (long Time, int Series)>(
            series.Select((each, source) => ((source, 0), (each.Times[0], source))));
        for (int place = 0; place < order.Length; place++)
        {
            order[place] = next.Dequeue();
            (int source, int index) = order[place];
            if (index + 1 < series[source].Times.Length)
            {
                next.Enqueue((source, index + 1), (series[source].Times[index + 1], source));
            }
        }

        return order;
    }

    private double ValueOf(long sensor, int source, int index)
    {
        double[] values = series[source].Values;
        return sensor <= series.Length
            ? values[index]
            : values[(index + copies.With(sensor).Below(values.Length)) % values.Length];
    }

    /// <summary>Counts the recorded sensor itself.</summary>
    private int CopiesOf(int source) => ((sensors - 1 - source) / series.Length) + 1;

    private long LapStart(long lap) => Range.From + (lap * lapLength);

    private long OffsetAt(int place) => series[order[place].Series].Times[order[place].Index] - firstTime;

    private long FirstRowAt(int place) => firstRows[order[place].Series][order[place].Index];

    private int PlaceOf(long rowOfLap) => CountWhile(place => FirstRowAt(place) <= rowOfLap) - 1;

    /// <summary>By bisection, for a condition that holds up to some place in the order and never after.</summary>
    private int CountWhile(Func<int, bool> holds)
    {
        (int low, int high) = (0, order.Length);
        while (low < high)
        {
            int middle = (low + high) / 2;
            if (holds(middle))
            {
                low = middle + 1;
            }
            else
            {
                high = middle;
            }
        }

        return low;
    }
}
