using SciTS.Databases.Monitoring;

namespace SciTS.Databases.Sql;

internal sealed class AdoMonitoringReader(AdoConnection connection, SqlQueries queries) : MonitoringReader
{
    public override async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel) =>
        (await connection.QueryAsync($"SELECT {MonitoringTables.SensorColumns} FROM sensors", cancel)).ConvertAll(
            MonitoringTables.ToSensor);

    public override ValueTask DisposeAsync() => connection.DisposeAsync();

    protected override Task ReadRowsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onRow, CancellationToken cancel) =>
        connection.ReadAsync(
            $"""
            SELECT time, sensor_id, kind, status, text FROM events
            WHERE {queries.Selecting(sensors, range)}
            ORDER BY time, sensor_id, kind
            """,
            row => onRow(new SensorEvent(
                Micros.FromUtc(row.GetDateTime(0)), row.GetInt64(1), row.GetString(2), (uint)row.GetInt64(3), row.GetString(4))),
            cancel);
}
