using SciTS.Databases.Sql;
using SciTS.Databases.Urls;

namespace SciTS.Databases.ClickHouse;

internal sealed class ClickHouseSql : SqlQueries
{
    public static ClickHouseSql Queries { get; } = new();

    public override string LastValue => "argMax(value, time)";

    public static string Literal(string text) => Quote(text, "'");

    public static string Identifier(string name) => Quote(name, "`");

    public static string TableIn(ServerUrl url, string table) => $"{Identifier(url.Database)}.{table}";

    /// <summary>In microseconds, because intervals in hours start anew at each midnight.</summary>
    public override string Bucket(long interval) => Invariant($"toStartOfInterval(time, INTERVAL {interval} MICROSECOND)");

    protected override string Timestamp(string utc) => $"toDateTime64('{utc}', 6, 'UTC')";

    /// <summary>Unquoted, because the cast from text is not exact in every version.</summary>
    protected override string Number(double value) => value switch
    {
        double.PositiveInfinity => "inf",
        double.NegativeInfinity => "-inf",
        _ => Invariant($"toFloat64({value:R})"),
    };

    /// <summary>Plain stddevSamp loses all its digits on large values, and both give NaN for one sample.</summary>
    protected override string Stddev(string column, long? sensor) =>
        $"if({Apply("count", column, sensor)} > 1, {Apply("stddevSampStable", column, sensor)}, NULL)";

    private static string Quote(string text, string mark) =>
        mark + text.Replace(@"\", @"\\", StringComparison.Ordinal).Replace(mark, @"\" + mark, StringComparison.Ordinal) + mark;
}
