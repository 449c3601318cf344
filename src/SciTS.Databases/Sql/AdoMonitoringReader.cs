using SciTS.Databases.Monitoring;

namespace SciTS.Databases.Sql;

internal sealed class AdoMonitoringReader(AdoConnection connection, SqlQueries queries) : SqlMonitoringReader(queries)
{
    /// <summary>PostgreSQL has no arg_max, but arrays compare by their first element.</summary>
    protected override string LastValue => "(max(ARRAY[date_part('epoch', time), value]))[2]";

    public override async Task<IReadOnlyList<SensorInfo>> ReadSensorsAsync(CancellationToken cancel) =>
        (await connection.QueryAsync($"SELECT {MonitoringTables.SensorColumns} FROM sensors", cancel)).ConvertAll(
            MonitoringTables.ToSensor);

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
