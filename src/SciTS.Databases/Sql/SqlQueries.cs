using System.Globalization;

namespace SciTS.Databases.Sql;

/// <summary>Q1-Q5 in standard SQL. A dialect adds its times and buckets, and overrides what it says differently.</summary>
internal abstract class SqlQueries
{
    /// <summary>The aggregate that gives the latest value of a group of the monitoring table <c>samples</c>.</summary>
    public abstract string LastValue { get; }

    /// <param name="source">The table as this dialect names it.</param>
    public string TextOf(Query query, SampleTable table, string source)
    {
        string value = table.FirstValue;
        return query switch
        {
            RawQuery raw => $"""
                SELECT time, sensor_id, {(raw.AllDimensions ? table.ValueList() : value)}
                FROM {source}
                WHERE {Selecting(raw.Sensors, raw.Range)}
                ORDER BY {(raw.Limit is int limit ? Invariant($"time\nLIMIT {limit}") : "sensor_id, time")}
                """,
            OutOfRangeQuery limits => $"""
                SELECT {Bucket(limits.Interval)} AS bucket, min({value}), max({value})
                FROM {source}
                WHERE {Selecting([limits.Sensor], limits.Range)}
                GROUP BY bucket
                HAVING min({value}) < {Number(limits.MinValue)} OR max({value}) > {Number(limits.MaxValue)}
                ORDER BY bucket
                """,
            AggregateQuery total => $"""
                SELECT {Call(total.Function, value)}
                FROM {source}
                WHERE {Selecting(total.Sensors, total.Range)}
                HAVING count(*) > 0
                """,
            DownsampleQuery buckets => $"""
                SELECT {Bucket(buckets.Interval)} AS bucket, sensor_id, {Call(buckets.Function, value)}
                FROM {source}
                WHERE {Selecting(buckets.Sensors, buckets.Range)}
                GROUP BY sensor_id, bucket
                ORDER BY sensor_id, bucket
                """,
            DifferenceQuery pair => $"""
                SELECT {Bucket(pair.Interval)} AS bucket,
                       {Call(pair.Function, value, pair.Second)} - {Call(pair.Function, value, pair.First)}
                FROM {source}
                WHERE {Selecting([pair.First, pair.Second], pair.Range)}
                GROUP BY bucket
                HAVING {Apply("count", value, pair.First)} > 0 AND {Apply("count", value, pair.Second)} > 0
                ORDER BY bucket
                """,
            _ => throw new ArgumentOutOfRangeException(nameof(query)),
        };
    }

    /// <summary>The start of the epoch-aligned bucket that holds <c>time</c>.</summary>
    public abstract string Bucket(long interval);

    /// <param name="sensors">Null means all.</param>
    public string Selecting(IReadOnlyList<long>? sensors, TimeRange range)
    {
        string times = $"time >= {Time(range.From)} AND time < {Time(range.To)}";
        return sensors is null ? times : $"sensor_id IN ({(sensors.Count == 0 ? "NULL" : ListOf(sensors))})\n  AND {times}";

        static string ListOf(IEnumerable<long> ids) =>
            string.Join(", ", ids.Select(id => id.ToString(CultureInfo.InvariantCulture)));
    }

    /// <summary>A WHERE clause, or nothing for all time.</summary>
    public string Within(TimeRange? range) => range is TimeRange some ? $"WHERE {Selecting(sensors: null, some)}" : "";

    public string Time(long time) =>
        Timestamp(Micros.ToUtc(time).ToString("yyyy-MM-dd HH:mm:ss.FFFFFF", CultureInfo.InvariantCulture));

    /// <param name="utc">As in 2022-01-01 12:00:00.5.</param>
    protected abstract string Timestamp(string utc);

    protected virtual string Number(double value) => AsDouble(Invariant($"'{value:R}'"));

    protected virtual string AsDouble(string expression) => $"CAST({expression} AS DOUBLE PRECISION)";

    /// <summary>Calls an aggregate function on a column.</summary>
    /// <param name="sensor">Only this sensor's rows count. Null means all rows of the group.</param>
    protected virtual string Apply(string function, string column, long? sensor) =>
        sensor is null ? $"{function}({column})" : Invariant($"{function}({column}) FILTER (WHERE sensor_id = {sensor})");

    protected virtual string Stddev(string column, long? sensor) => Apply("stddev_samp", column, sensor);

    private string Call(Aggregate function, string column, long? sensor = null) => function switch
    {
        Aggregate.Stddev => Stddev(column, sensor),
        Aggregate.Count => AsDouble(Apply("count", column, sensor)),
        _ => Apply(function.ToString().ToLowerInvariant(), column, sensor),
    };
}
