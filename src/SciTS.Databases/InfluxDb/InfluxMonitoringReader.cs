using System.Text.Json;
using SciTS.Databases.Monitoring;
using static SciTS.Databases.Shared.TextRows;

namespace SciTS.Databases.InfluxDb;

internal sealed class InfluxMonitoringReader(InfluxSession session) : MonitoringReader
{
    /// <param name="ids">Null means all.</param>
    public static async Task<List<SensorInfo>> ReadSensorsAsync(InfluxSession session, long[]? ids, CancellationToken cancel)
    {
        List<SensorInfo> sensors = [];
        string chosen = ids is null ? "" : $"WHERE {InfluxQl.AnyOf(ids)}";
        await session.ReadAsync(
            $"""SELECT "name", source, node, unit FROM sensors {chosen} GROUP BY sensor_id""",
            series => sensors.AddRange(series.Rows.TakeLast(1).Select(row => new SensorInfo(
                ToInt64(series.Tag("sensor_id")!), row[1].ToString(), row[2].ToString(), row[3].ToString(), row[4].ToString()))),
            cancel);
        return sensors;
    }

    public override async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel) =>
        await ReadSensorsAsync(session, ids: null, cancel);

    public override Task<List<SampleBucket>> SummarizeAsync(
        long sensor, TimeRange range, long interval, CancellationToken cancel) =>
        ListAsync(
            $"""
            SELECT count(value), min(value), mean(value), max(value), last(value)
            FROM samples WHERE {InfluxQl.Selecting([sensor], range)}
            GROUP BY {InfluxQl.Bucket(interval)} fill(none)
            """,
            row => new SampleBucket(
                Time: row[0].GetInt64(), Count: row[1].GetInt64(),
                Min: row[2].GetDouble(), Mean: row[3].GetDouble(), Max: row[4].GetDouble(), Last: row[5].GetDouble()),
            cancel);

    public override Task<List<TimedValue>> ReadLatestSamplesAsync(
        long sensor, TimeRange range, int most, CancellationToken cancel) =>
        ListAsync(
            Invariant($"SELECT value FROM samples WHERE {InfluxQl.Selecting([sensor], range)} ORDER BY time DESC LIMIT {most}"),
            row => new TimedValue(row[0].GetInt64(), row[1].GetDouble()),
            cancel);

    public override Task<List<SensorEvent>> ReadLatestEventsAsync(
        long sensor, TimeRange range, int most, CancellationToken cancel) =>
        ListAsync(Invariant($"{EventsQuery([sensor], range)} ORDER BY time DESC LIMIT {most}"), ToEvent, cancel);

    public override ValueTask DisposeAsync()
    {
        session.Dispose();
        return ValueTask.CompletedTask;
    }

    protected override Task ReadRowsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onRow, CancellationToken cancel) =>
        session.ReadAsync(
            EventsQuery(sensors, range),
            series =>
            {
                foreach (JsonElement row in series.Rows)
                {
                    onRow(ToEvent(row));
                }
            },
            cancel);

    private static string EventsQuery(IReadOnlyList<long>? sensors, TimeRange range) =>
        $"SELECT sensor_id, kind, status, text FROM events WHERE {InfluxQl.Selecting(sensors, range)}";

    public static SensorEvent ToEvent(JsonElement row) =>
        new(row[0].GetInt64(), ToInt64(row[1].ToString()), row[2].ToString(), row[3].GetUInt32(), row[4].ToString());

    private async Task<List<T>> ListAsync<T>(string query, Func<JsonElement, T> decode, CancellationToken cancel)
    {
        List<T> rows = [];
        await session.ReadAsync(query, series => rows.AddRange(series.Rows.Select(decode)), cancel);
        return rows;
    }
}
