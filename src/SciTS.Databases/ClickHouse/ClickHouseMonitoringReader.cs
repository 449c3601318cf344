using System.Text.Json;
using SciTS.Databases.Monitoring;
using static SciTS.Databases.ClickHouse.ClickHouseSql;
using static SciTS.Databases.Sql.TextRows;

namespace SciTS.Databases.ClickHouse;

internal sealed class ClickHouseMonitoringReader(ClickHouseSession session) : MonitoringReader
{
    public override async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel)
    {
        // After a shard was added, a changed sensor can be on two.
        List<SensorInfo> sensors = [];
        string table = TableIn(session.Url, MonitoringTables.Sensors);
        await StreamAsync(
            $"SELECT {MonitoringTables.SensorColumns} FROM {table} FINAL LIMIT 1 BY sensor_id",
            row => sensors.Add(MonitoringTables.ToSensor(row)),
            cancel);
        return sensors;
    }

    public override ValueTask DisposeAsync()
    {
        session.Dispose();
        return ValueTask.CompletedTask;
    }

    protected override Task ReadRowsAsync(
        TimeRange range, IReadOnlyList<long>? sensors, Action<SensorEvent> onRow, CancellationToken cancel) =>
        StreamAsync(
            $"""
            SELECT toUnixTimestamp64Micro(time), sensor_id, kind, status, text
            FROM {TableIn(session.Url, MonitoringTables.Events)}
            WHERE {Queries.Selecting(sensors, range)}
            ORDER BY time, sensor_id, kind
            """,
            row => onRow(new SensorEvent(ToInt64(row[0]), ToInt64(row[1]), row[2], (uint)ToInt64(row[3]), row[4])),
            cancel);

    private Task StreamAsync(string query, Action<string[]> onRow, CancellationToken cancel) => session.ReadAsync(
        $"{query}\nFORMAT JSONCompactStringsEachRow",
        async body =>
        {
            await foreach (string[]? row in JsonSerializer.DeserializeAsyncEnumerable<string[]>(
                body, topLevelValues: true, cancellationToken: cancel))
            {
                onRow(row!);
            }
        },
        cancel);
}
