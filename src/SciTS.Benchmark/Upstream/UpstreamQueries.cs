using SciTS.Benchmark.Workloads;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;
using static SciTS.Benchmark.Workloads.QueryType;

namespace SciTS.Benchmark.Upstream;

/// <param name="Name">The original's.</param>
internal sealed record NamedQuery(string Name, QuerySpec Spec);

/// <summary>The original's names for Q1-Q5, and the keys from which each takes its sensors.</summary>
internal static class UpstreamQueries
{
    private static readonly Kind Raw = new("RangeQueryRawData", Q1);
    private static readonly Kind RawAll = new("RangeQueryRawAllDimsData", Q1, AllDimensions: true);
    private static readonly Kind RawLimited = new("RangeQueryRawLimitedData", Q1, IsLimited: true);
    private static readonly Kind OutOfRange = new("OutOfRangeQuery", Q2);
    private static readonly Kind Deviation = new("STDDevQuery", Q3);
    private static readonly Kind Means = new("RangeQueryAggData", Q4);
    private static readonly Kind Difference = new("DifferenceAggQuery", Q5);

    public static Kind RawAllLimited { get; } = new("RangeQueryRawAllDimsLimitedData", Q1, AllDimensions: true, IsLimited: true);

    public static Kind[] Agg { get; } = [Means, Difference, Deviation];

    public static Kind[] All { get; } = [Raw, RawAll, Means, OutOfRange, Difference, Deviation];

    private static Dictionary<string, Kind[]> Names { get; } = new(
        All.Append(RawLimited).Append(RawAllLimited).ToDictionary(kind => kind.Name, kind => new[] { kind }),
        StringComparer.OrdinalIgnoreCase)
    {
        [nameof(Agg)] = Agg,
        [nameof(All)] = All,
    };

    public static Kind[] Listed(ConfigElement keys) =>
        [.. keys.Required("QueryType", Parse.ListOf(KindsNamed), []).SelectMany(kinds => kinds)];

    public static NamedQuery[] Read(UpstreamFile config, QuerySpecReader reader, Kind[] kinds)
    {
        // A script may set all of these, whichever query the file asks.
        string[] anyQuery =
            ["SensorsFilter", "SensorID", "FirstSensorID", "SecondSensorID", "AggregationIntervalHour", "MinValue", "MaxValue"];
        ConfigElement keys = config.Keys;
        Array.ForEach(anyQuery, key => keys.Has(key));
        return Array.ConvertAll(kinds, ReadQuery);

        NamedQuery ReadQuery(Kind kind)
        {
            long[]? sensors = kind.Type switch
            {
                Q2 => [Sensor("SensorID")],
                Q3 => [Sensor("SecondSensorID")],
                Q5 => [Sensor("FirstSensorID"), Sensor("SecondSensorID")],
                _ => keys.Optional("SensorsFilter", reader.SensorList, null),
            };
            int count = sensors?.Length ?? Math.Min(config.Data.Sensors, WorkloadLimits.SensorsPerQuery);
            int? limit = kind.IsLimited ? config.LastBatchSize : null;
            QuerySpec spec = reader.Read(keys, kind.Type, sensors, count, kind.AllDimensions, limit);
            return new NamedQuery(kind.Name, spec with { Repeats = config.Retries });
        }

        long Sensor(string key) => keys.Required(key, reader.Sensor, 1);
    }

    private static Kind[] KindsNamed(string name)
    {
        if (Names.TryGetValue(name, out Kind[]? kinds))
        {
            return kinds;
        }

        if (name is not ['Q' or 'q', _])
        {
            throw new FormatException(Spelling.Suggest(name, Names.Keys));
        }

        QueryType type = Parse.Choice<QueryType>(name);
        return [All.First(kind => kind.Type == type)];
    }

    internal sealed record Kind(string Name, QueryType Type, bool AllDimensions = false, bool IsLimited = false);
}
