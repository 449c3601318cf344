using System.Text.Json;
using SciTS.Databases.Monitoring;
using SciTS.Databases.Sql;
using static SciTS.Databases.ClickHouse.ClickHouseSql;

namespace SciTS.Databases.ClickHouse;

internal sealed class ClickHouseMonitoringReader(ClickHouseSession session) : SqlMonitoringReader(Queries)
{
    public override async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel)
    {
        // After a shard was added, a changed sensor can be on two.
        List<SensorInfo> sensors = [];
        await StreamTextAsync(
            $"SELECT {MonitoringTables.SensorColumns} FROM {NameOf(MonitoringTables.Sensors)} FINAL LIMIT 1 BY sensor_id",
            row => sensors.Add(MonitoringTables.ToSensor(row)),
            cancel);
        return sensors;
    }

    public override ValueTask DisposeAsync()
    {
        session.Dispose();
        return ValueTask.CompletedTask;
    }

    protected override string NameOf(string table) => TableIn(session.Url, table);

    protected override string Readable(string time) => $"toUnixTimestamp64Micro({time})";

    protected override Task StreamAsync(string query, Action<object[]> onRow, CancellationToken cancel) =>
        StreamTextAsync(query, onRow, cancel);

    private Task StreamTextAsync(string query, Action<string[]> onRow, CancellationToken cancel) => session.ReadAsync(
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
