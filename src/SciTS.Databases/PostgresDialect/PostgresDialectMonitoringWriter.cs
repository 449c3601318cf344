using SciTS.Databases.Ado;
using SciTS.Databases.Monitoring;

namespace SciTS.Databases.PostgresDialect;

/// <summary>Sends events and sensors as one array for each column, and settles clashes with ON CONFLICT.</summary>
internal abstract class PostgresDialectMonitoringWriter(AdoConnection connection, PostgresDialectSchema schema)
    : AdoMonitoringWriter(connection)
{
    /// <summary>DuckDB takes about a kilobyte of memory for each row of a statement's arrays.</summary>
    private const int EventsPerStatement = 10_000;

    private readonly AdoConnection connection = connection;

    protected override string Begin => schema.Begin;

    protected override string UnlessPresent(string insert) => $"{insert} ON CONFLICT DO NOTHING";

    protected override async Task<List<SensorInfo>> FindSensorsAsync(long[] ids, CancellationToken cancel)
    {
        const string Query =
            $"SELECT {MonitoringTables.SensorColumns} FROM sensors WHERE sensor_id IN (SELECT unnest($1::bigint[]))";
        List<string[]> rows = await connection.QueryAsync(Query, [ids], cancel);
        return rows.ConvertAll(MonitoringTables.ToSensor);
    }

    protected override Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel)
    {
        const string Upsert = $"""
            INSERT INTO sensors ({MonitoringTables.SensorColumns})
            SELECT unnest($1::bigint[]), unnest($2::text[]), unnest($3::text[]), unnest($4::text[]), unnest($5::text[])
            ON CONFLICT (sensor_id) DO UPDATE SET source = excluded.source, node = excluded.node, unit = excluded.unit
            WHERE sensors.name = excluded.name
            """;
        object[] columns =
        [
            Array.ConvertAll(sensors, sensor => sensor.Id),
            Array.ConvertAll(sensors, sensor => sensor.Name),
            Array.ConvertAll(sensors, sensor => sensor.Source),
            Array.ConvertAll(sensors, sensor => sensor.Node),
            Array.ConvertAll(sensors, sensor => sensor.Unit),
        ];
        return TransactAsync(() => connection.QueryAsync(Upsert, columns, cancel), cancel);
    }

    protected override async Task AppendAsync(SensorEvent[] events, CancellationToken cancel)
    {
        foreach (SensorEvent[] some in events.Chunk(EventsPerStatement))
        {
            await InsertAsync(some, cancel);
        }
    }

    private async Task InsertAsync(SensorEvent[] events, CancellationToken cancel) => await connection.QueryAsync(
        $"""
        INSERT INTO events (time, sensor_id, kind, status, text)
        SELECT unnest($1::{schema.TimeType}[]), unnest($2::bigint[]), unnest($3::text[]),
               unnest($4::bigint[]), unnest($5::text[])
        """,
        [
            Array.ConvertAll(events, row => Micros.ToUtc(row.Time)),
            Array.ConvertAll(events, row => row.Sensor),
            Array.ConvertAll(events, row => row.Kind),
            Array.ConvertAll(events, row => (long)row.Status),
            Array.ConvertAll(events, row => row.Text),
        ],
        cancel);
}
