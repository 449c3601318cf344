using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Workloads;
using SciTS.Common.Text;
using SciTS.Common.Xml;
using static SciTS.Benchmark.Workloads.QueryType;

namespace SciTS.Benchmark.Upstream;

/// <summary>The original's names for Q1-Q5, and the keys from which each takes its sensors.</summary>
internal static class UpstreamQueries
{
    private static readonly Dictionary<string, QueryType[]> Names = new(StringComparer.OrdinalIgnoreCase)
    {
        ["RangeQueryRawData"] = [Q1],
        ["OutOfRangeQuery"] = [Q2],
        ["STDDevQuery"] = [Q3],
        ["RangeQueryAggData"] = [Q4],
        ["DifferenceAggQuery"] = [Q5],
        ["Agg"] = [Q4, Q5, Q3],
        ["All"] = [Q1, Q4, Q2, Q5, Q3],
    };

    public static QuerySpec[] Read(ConfigElement keys, DataSpec? data)
    {
        // A script may set all of these, whichever query the file asks.
        string[] anyQuery = ["SensorsFilter", "SensorID", "FirstSensorID", "SecondSensorID", "AggregationIntervalHour", "MinValue", "MaxValue"];
        Array.ForEach(anyQuery, key => keys.Has(key));

        var reader = new QueryReader(data);
        return [.. keys.Required("QueryType", Parse.ListOf(TypesNamed), []).SelectMany(types => types).Select(ReadQuery)];

        QuerySpec ReadQuery(QueryType type)
        {
            long[]? sensors = type switch
            {
                Q2 => [Sensor("SensorID")],
                Q3 => [Sensor("SecondSensorID")],
                Q5 => [Sensor("FirstSensorID"), Sensor("SecondSensorID")],
                _ => keys.Optional("SensorsFilter", reader.SensorList, null),
            };
            return reader.Read(keys, type, sensors, sensors?.Length ?? Math.Min(data?.Sensors ?? 1, Limits.SensorsPerQuery));
        }

        long Sensor(string key) => keys.Required(key, reader.Sensor, 1);
    }

    private static QueryType[] TypesNamed(string name) =>
        Names.GetValueOrDefault(name)
        ?? (name is ['Q' or 'q', _] ? [Parse.Choice<QueryType>(name)] : throw new FormatException(Spelling.Suggest(name, Names.Keys)));
}
