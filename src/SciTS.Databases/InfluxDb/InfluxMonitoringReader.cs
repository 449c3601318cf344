using System.Text.Json;
using SciTS.Databases.Monitoring;
using static SciTS.Databases.Sql.TextRows;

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

    public override ValueTask DisposeAsync()
    {
        session.Dispose();
        return ValueTask.CompletedTask;
    }

    protected override Task ReadRowsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onRow, CancellationToken cancel) =>
        session.ReadAsync(
            $"SELECT sensor_id, kind, status, text FROM events WHERE {InfluxQl.Selecting(sensors, range)}",
            series =>
            {
                foreach (JsonElement row in series.Rows)
                {
                    onRow(new SensorEvent(
                        row[0].GetInt64(), ToInt64(row[1].ToString()), row[2].ToString(), row[3].GetUInt32(), row[4].ToString()));
                }
            },
            cancel);
}
