using SciTS.Databases.Monitoring;
using SciTS.Databases.Sql;

namespace SciTS.Databases.Ado;

internal sealed class AdoMonitoringReader(AdoConnection connection, SqlQueries queries) : SqlMonitoringReader(queries)
{
    public override async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel)
    {
        List<string[]> rows = await connection.QueryAsync($"SELECT {MonitoringTables.SensorColumns} FROM sensors", cancel);
        return rows.ConvertAll(MonitoringTables.ToSensor);
    }

    public override ValueTask DisposeAsync() => connection.DisposeAsync();

    protected override Task StreamAsync(string query, Action<object[]> onRow, CancellationToken cancel) => connection.ReadAsync(
        query,
        row =>
        {
            object[] cells = new object[row.FieldCount];
            row.GetValues(cells);
            onRow(cells);
        },
        cancel);
}
