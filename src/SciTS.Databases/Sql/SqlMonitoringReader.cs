using System.Globalization;
using SciTS.Databases.Monitoring;

namespace SciTS.Databases.Sql;

/// <summary>The questions about the monitoring tables, in the SQL that all dialects share.</summary>
internal abstract class SqlMonitoringReader(SqlQueries queries) : MonitoringReader
{
    private string EventColumns => $"{Readable("time")}, sensor_id, kind, status, text";

    public override Task<List<SampleBucket>> SummarizeAsync(
        long sensor, TimeRange range, long interval, CancellationToken cancel) =>
        ListAsync(
            $"""
            SELECT {Readable(queries.Bucket(interval))} AS bucket,
                   count(*), min(value), avg(value), max(value), {queries.LastValue}
            {From(MonitoringTables.Samples, [sensor], range)}
            GROUP BY bucket
            ORDER BY bucket
            """,
            row => new SampleBucket(Time(row[0]), Whole(row[1]), Real(row[2]), Real(row[3]), Real(row[4]), Real(row[5])),
            cancel);

    public override Task<List<TimedValue>> ReadLatestSamplesAsync(
        long sensor, TimeRange range, int most, CancellationToken cancel) =>
        ListAsync(
            $"SELECT {Readable("time")}, value {From(MonitoringTables.Samples, [sensor], range)} {Latest(most)}",
            row => new TimedValue(Time(row[0]), Real(row[1])),
            cancel);

    public override Task<List<SensorEvent>> ReadLatestEventsAsync(
        long sensor, TimeRange range, int most, CancellationToken cancel) =>
        ListAsync(
            $"SELECT {EventColumns} {From(MonitoringTables.Events, [sensor], range)} {Latest(most)}", ToEvent, cancel);

    protected override Task ReadRowsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onRow, CancellationToken cancel) =>
        StreamAsync(
            $"SELECT {EventColumns} {From(MonitoringTables.Events, sensors, range)} ORDER BY time, sensor_id, kind",
            row => onRow(ToEvent(row)),
            cancel);

    protected virtual string NameOf(string table) => table;

    /// <summary>A time in a form that arrives as a <see cref="DateTime"/> or as microseconds.</summary>
    protected virtual string Readable(string time) => time;

    /// <param name="onRow">Its cells may be the driver's own types, or text.</param>
    protected abstract Task StreamAsync(string query, Action<object[]> onRow, CancellationToken cancel);

    private static string Latest(int most) => Invariant($"ORDER BY time DESC LIMIT {most}");

    private static SensorEvent ToEvent(object[] row) =>
        new(Time(row[0]), Whole(row[1]), (string)row[2], (uint)Whole(row[3]), (string)row[4]);

    private static long Time(object cell) => cell is DateTime time ? Micros.FromUtc(time) : Whole(cell);

    private static long Whole(object cell) => Convert.ToInt64(cell, CultureInfo.InvariantCulture);

    private static double Real(object cell) => Convert.ToDouble(cell, CultureInfo.InvariantCulture);

    private string From(string table, IReadOnlyList<long>? sensors, TimeRange range) =>
        $"FROM {NameOf(table)} WHERE {queries.Selecting(sensors, range)}";

    private async Task<List<T>> ListAsync<T>(string query, Func<object[], T> decode, CancellationToken cancel)
    {
        List<T> rows = [];
        await StreamAsync(query, row => rows.Add(decode(row)), cancel);
        return rows;
    }
}
