using SciTS.Benchmark.Generators;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Benchmark.Workloads;

/// <param name="data">Null when the data set has mistakes of its own, so that queries cannot be checked against it.</param>
/// <param name="firstSensor">The original SciTS's first version has a sensor 0.</param>
internal sealed class QuerySpecReader(DataSpec? data, int firstSensor = 1)
{
    private const int DefaultRepeats = 20;
    private const int DefaultSensorCount = 10;

    private static readonly Parser<int> RowLimit = Parse.Count(1, WorkloadLimits.RowsPerAnswer);

    private int SensorNumber => data?.Sensors ?? WorkloadLimits.Sensors;

    public QuerySpec ReadRepeated(ConfigElement element) => Read(element) with
    {
        Repeats = element.Optional("TestRetries", WorkloadLimits.TestRetries, DefaultRepeats),
        Warmup = element.Optional("Warmup", WorkloadLimits.Warmup, QuerySpec.DefaultWarmup),
    };

    public QuerySpec Read(ConfigElement element)
    {
        QueryType? type = element.Required<QueryType?>("QueryType", text => Parse.Choice<QueryType>(text), null);
        long[]? sensors = element.Optional("SensorsFilter", SensorList, null);
        int count = type switch
        {
            QueryType.Q2 => 1,
            QueryType.Q5 => 2,
            _ => element.Optional(
                "SensorCount",
                Parse.Count(1, WorkloadLimits.SensorsPerQuery),
                sensors?.Length ?? Math.Min(DefaultSensorCount, SensorNumber)),
        };
        if (type is not (QueryType.Q1 or null))
        {
            return Read(element, type, sensors, count);
        }

        bool allDimensions = element.Optional("AllDimensions", Parse.Flag, false);
        int? limit = element.Optional("Limit", RowLimit);
        return Read(element, type, sensors, count, allDimensions, limit);
    }

    /// <summary>Reads the attributes that the type takes. Without a valid type, any of them may be right.</summary>
    public QuerySpec Read(
        ConfigElement element, QueryType? type, long[]? sensors, int sensorCount, bool allDimensions = false, int? limit = null)
    {
        var spec = new QuerySpec
        {
            Type = type ?? QueryType.Q1,
            DurationMicros = element.Optional("DurationMinutes", WorkloadLimits.DurationMinutes, Micros.Hour),
            Sensors = sensors,
            SensorCount = sensorCount,
            AllDimensions = allDimensions,
            Limit = limit,
        };
        if (type is not QueryType.Q1)
        {
            long interval = element.Optional("AggregationIntervalHour", WorkloadLimits.AggregationIntervalHour, Micros.Hour);
            // The thesis lists the interval for Q3 too, where it has no effect.
            spec = spec with { IntervalMicros = type is QueryType.Q3 ? null : interval };
        }

        if (type is not (QueryType.Q1 or QueryType.Q2))
        {
            Aggregate usual = type is QueryType.Q3 ? Aggregate.Stddev : Aggregate.Avg;
            spec = spec with { Function = element.Optional("Function", Parse.Choice<Aggregate>, usual) };
        }

        if (type is QueryType.Q2 or null)
        {
            spec = spec with { MinValue = ReadLimit("MinValue"), MaxValue = ReadLimit("MaxValue") };
        }

        if (element.IsSound)
        {
            Check(element, spec);
        }

        return spec;

        double ReadLimit(string name) =>
            type is null ? element.Optional(name, Parse.Number, 0) : element.Required(name, Parse.Number, 0);
    }

    public long Sensor(string text)
    {
        long id = Parse.Whole(0, long.MaxValue)(text);
        if (id < firstSensor || id > SensorNumber)
        {
            throw new FormatException($"There is no sensor {id}. Choose from 1 to SensorNumber, which is {SensorNumber}.");
        }

        return id;
    }

    /// <summary>Ids and ranges such as "1-10,42", or null for "all".</summary>
    public long[]? SensorList(string text)
    {
        if (text.Equals("all", StringComparison.OrdinalIgnoreCase))
        {
            return null;
        }

        (long First, long Last)[] ranges = Parse.ListOf(SensorRange)(text);
        if (ranges.Sum(range => range.Last - range.First + 1) > WorkloadLimits.SensorsPerQuery)
        {
            throw new FormatException(
                $"List at most {WorkloadLimits.SensorsPerQuery:N0} sensors, or write all and give a SensorCount.");
        }

        long[] ids =
        [
            .. from range in ranges
               from offset in Enumerable.Range(0, (int)(range.Last - range.First + 1))
               select range.First + offset,
        ];
        if (ids.GroupBy(id => id).FirstOrDefault(same => same.Count() > 1) is { } repeated)
        {
            throw new FormatException($"Sensor {repeated.Key} is listed twice. List it once.");
        }

        return ids;
    }

    private (long First, long Last) SensorRange(string text) => text.Split(['-', '–'], StringSplitOptions.TrimEntries) switch
    {
        [string only] => (Sensor(only), Sensor(only)),
        [{ Length: > 0 } first, { Length: > 0 } last] when Sensor(first) <= Sensor(last) => (Sensor(first), Sensor(last)),
        _ => throw new FormatException("Write ids and rising ranges, such as 1-10,42."),
    };

    private void Check(ConfigElement element, QuerySpec spec)
    {
        int available = spec.Sensors?.Count ?? SensorNumber;
        if (spec.SensorCount > available)
        {
            element.Report(
                "SensorsFilter",
                $"This {spec.Type} needs {spec.SensorCount} sensors, but has {available} to choose from. List more.");
        }

        if (spec.MinValue > spec.MaxValue)
        {
            element.Report("MinValue", "It is above MaxValue. Swap them.");
        }

        if (data is not null && spec.DurationMicros > data.SpanMicros())
        {
            element.Warn(
                $"the {spec.Type} window is longer than the data set, so it reads less than stated. Lower DurationMinutes.");
        }

        if (data is not null && spec.Type is not QueryType.Q3 && LargestAnswer(spec, data) > WorkloadLimits.RowsPerAnswer)
        {
            string unit = spec.AllDimensions ? "values" : "rows";
            element.Report(
                "DurationMinutes",
                $"An answer would have over {WorkloadLimits.RowsPerAnswer:N0} {unit}. Ask for less time or fewer sensors.");
        }
    }

    private static double LargestAnswer(QuerySpec spec, DataSpec data)
    {
        double window = Math.Min(spec.DurationMicros, data.SpanMicros());
        double rowsPerSensor = Math.Min(
            window / Math.Max(data.PeriodMicros, spec.IntervalMicros ?? 0), spec.Limit ?? double.MaxValue);
        return spec.SensorCount * rowsPerSensor * (spec.AllDimensions ? data.Dimensions : 1);
    }
}
