using System.Globalization;

namespace SciTS.Databases.InfluxDb;

/// <summary>Q1-Q5 in InfluxQL, which gives one series after another, each in time order.</summary>
internal static class InfluxQl
{
    /// <summary>Each OR is a lookup in the index. A pattern scans all sensors, but a long chain of ORs costs more.</summary>
    public const int MostLookups = 100;

    private static readonly (long Length, string Name)[] Units =
        [(Micros.Hour, "h"), (Micros.Minute, "m"), (Micros.Second, "s"), (Micros.Millisecond, "ms"), (1, "u")];

    public static string TextOf(Query query, SampleTable table) => query switch
    {
        // Grouped by sensor, the limit would apply to each of them.
        RawQuery { Limit: int limit } raw => Invariant($"""
            SELECT {Values(raw, table)}, sensor_id
            {From(table, raw.Sensors, raw.Range)}
            LIMIT {limit}
            """),
        RawQuery raw => $"""
            SELECT {Values(raw, table)}
            {From(table, raw.Sensors, raw.Range)}
            GROUP BY sensor_id
            """,
        OutOfRangeQuery limits => $"""
            SELECT low, high FROM (
            SELECT min({table.FirstValue}) AS low, max({table.FirstValue}) AS high
            {From(table, [limits.Sensor], limits.Range)}
            GROUP BY {Bucket(limits.Interval)} fill(none)
            ) WHERE low < {Number(limits.MinValue)} OR high > {Number(limits.MaxValue)}
            """,
        AggregateQuery total => $"""
            SELECT {Call(total.Function, table)}
            {From(table, total.Sensors, total.Range)}
            """,
        DownsampleQuery buckets => $"""
            SELECT {Call(buckets.Function, table)}
            {From(table, buckets.Sensors, buckets.Range)}
            GROUP BY {Bucket(buckets.Interval)}, sensor_id fill(none)
            """,
        DifferenceQuery pair =>
            TextOf(new DownsampleQuery(pair.Range, [pair.First, pair.Second], pair.Interval, pair.Function), table),
        _ => throw new ArgumentOutOfRangeException(nameof(query)),
    };

    public static string Bucket(long interval)
    {
        (long unit, string name) = Array.Find(Units, unit => interval % unit.Length == 0);
        return Invariant($"time({interval / unit}{name})");
    }

    /// <summary>Quotes a name in InfluxQL, or a string field in line protocol.</summary>
    public static string Quote(string text) =>
        $"\"{text.Replace(@"\", @"\\", StringComparison.Ordinal).Replace("\"", "\\\"", StringComparison.Ordinal)}\"";

    /// <param name="sensors">Null means all.</param>
    public static string Selecting(IReadOnlyList<long>? sensors, TimeRange range)
    {
        string times = $"time >= '{Micros.ToIso(range.From)}' AND time < '{Micros.ToIso(range.To)}'";
        return sensors is null ? times : $"{AnyOf(sensors)}\n  AND {times}";
    }

    public static string AnyOf(IEnumerable<long> sensors) =>
        AnyOf([.. sensors.Select(id => id.ToString(CultureInfo.InvariantCulture))]);

    private static string Values(RawQuery raw, SampleTable table) => raw.AllDimensions ? table.ValueList() : table.FirstValue;

    private static string Call(Aggregate function, SampleTable table) =>
        $"{(function == Aggregate.Avg ? "mean" : function.ToString().ToLowerInvariant())}({table.FirstValue})";

    private static string From(SampleTable table, IReadOnlyList<long> sensors, TimeRange range) =>
        $"FROM {table.Name}\nWHERE {Selecting(sensors, range)}";

    private static string AnyOf(string[] ids) => ids.Length switch
    {
        0 => "sensor_id = 'none'",
        <= MostLookups => $"({string.Join(" OR ", ids.Select(id => $"sensor_id = '{id}'"))})",

        // Sorted, so that the server can factor out the common beginnings.
        _ => $"sensor_id =~ /^({string.Join('|', ids.Order(StringComparer.Ordinal))})$/",
    };

    /// <summary>InfluxQL knows neither exponents nor infinity, and takes a number without a point for an integer.</summary>
    private static string Number(double value)
    {
        value = Math.Clamp(value, double.MinValue, double.MaxValue);
        string shortest = value.ToString(CultureInfo.InvariantCulture);
        int decimals =
            shortest.Split('E') is [_, var exponent] ? Math.Max(1, 17 - int.Parse(exponent, CultureInfo.InvariantCulture)) : 1;
        return shortest.Contains('.') && !shortest.Contains('E') ? shortest : value.ToString(
            Invariant($"F{decimals}"), CultureInfo.InvariantCulture);
    }
}
