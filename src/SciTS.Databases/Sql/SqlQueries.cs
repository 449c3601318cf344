using System.Globalization;

namespace SciTS.Databases.Sql;

/// <summary>Q1-Q5 in SQL. Every dialect asks the same text, apart from its literals and its bucket function.</summary>
internal abstract class SqlQueries
{
    private static readonly (long Length, string Name)[] Units =
    [
        (Micros.Hour, "hour"), (Micros.Minute, "minute"), (Micros.Second, "second"),
        (Micros.Millisecond, "millisecond"), (1, "microsecond"),
    ];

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
                       {Call(pair.Function, value, Only(pair.Second))} - {Call(pair.Function, value, Only(pair.First))}
                FROM {source}
                WHERE {Selecting([pair.First, pair.Second], pair.Range)}
                GROUP BY bucket
                HAVING count({value}){Only(pair.First)} > 0 AND count({value}){Only(pair.Second)} > 0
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

    protected virtual string Number(double value) => Invariant($"CAST('{value:R}' AS DOUBLE PRECISION)");

    protected virtual string Stddev(string value, string filter) => $"stddev_samp({value}){filter}";

    /// <summary>Never in days, whose length depends on the session's time zone.</summary>
    protected static string Interval(long length)
    {
        (long unit, string name) = Array.Find(Units, unit => length % unit.Length == 0);
        return Invariant($"INTERVAL '{length / unit} {name}{(length == unit ? "" : "s")}'");
    }

    private static string Only(long sensor) => Invariant($" FILTER (WHERE sensor_id = {sensor})");

    private string Call(Aggregate function, string value, string filter = "") => function switch
    {
        Aggregate.Stddev => Stddev(value, filter),
        Aggregate.Count => $"CAST(count({value}){filter} AS DOUBLE PRECISION)",
        _ => $"{function.ToString().ToLowerInvariant()}({value}){filter}",
    };
}
