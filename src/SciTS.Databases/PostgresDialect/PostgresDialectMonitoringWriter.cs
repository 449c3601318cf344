using SciTS.Databases.Ado;
using SciTS.Databases.Monitoring;
using SciTS.Databases.Shared;

namespace SciTS.Databases.PostgresDialect;

/// <summary>Sends events and sensors as one array for each column, and settles clashes with ON CONFLICT.</summary>
internal abstract class PostgresDialectMonitoringWriter(AdoConnection connection, PostgresDialectSchema schema)
    : AdoMonitoringWriter(connection)
{
    /// <summary>DuckDB takes about a kilobyte of memory for each row of a statement's arrays.</summary>
    private const int RowsPerStatement = 10_000;

    private readonly AdoConnection connection = connection;

    protected override string Begin => schema.Begin;

    protected override string UnlessPresent(string insert) => $"{insert} ON CONFLICT DO NOTHING";

    /// <summary>Gives each constraint that judges a row alone: its definition, and the condition that it sets.</summary>
    protected abstract string ConstraintsQuery(string table);

    /// <summary>The server itself judges the rows by its constraints, without storing any.</summary>
    protected override async Task<string?[]> FindRefusedAsync(DeliveryRows rows, CancellationToken cancel)
    {
        string?[] reasons = new string?[rows.Count];
        List<string[]> constraints = await connection.QueryAsync(ConstraintsQuery(rows.Table), cancel);
        foreach ((string definition, string check) in constraints.Select(row => (row[0], row[1])))
        {
            string reason = $"It breaks the constraint {DatabaseErrors.Quote(definition)} of the table {rows.Table}.";
            foreach (int[] some in Enumerable.Range(0, rows.Count).Chunk(RowsPerStatement))
            {
                (string select, object[] columns) = AsQuery(rows, some);
                string breaking = $"SELECT scits_row FROM ({select}) AS {rows.Table} WHERE NOT ({check})";
                List<string[]> found = await connection.QueryAsync(breaking, columns, cancel);
                found.ForEach(row => reasons[TextRows.ToInt64(row[0])] = reason);
            }
        }

        return reasons;
    }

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
        foreach (SensorEvent[] some in events.Chunk(RowsPerStatement))
        {
            await InsertAsync(some, cancel);
        }
    }

    /// <summary>Some rows under their table's column names, each with its index as scits_row.</summary>
    private (string Select, object[] Columns) AsQuery(DeliveryRows rows, int[] some)
    {
        string select = $"""
            SELECT unnest($1::integer[]) AS scits_row, unnest($2::{schema.TimeType}[]) AS "time",
                   unnest($3::bigint[]) AS sensor_id
            """;
        object[] columns =
            [some, Array.ConvertAll(some, row => Micros.ToUtc(rows.TimeAt(row))), Array.ConvertAll(some, rows.SensorAt)];
        if (rows.Samples is SampleBatch samples)
        {
            double[] values = Array.ConvertAll(some, row => samples.Values[row]);
            return ($"{select}, unnest($4::double precision[]) AS value", [.. columns, values]);
        }

        return (
            $"{select}, unnest($4::text[]) AS kind, unnest($5::bigint[]) AS status, unnest($6::text[]) AS text",
            [
                .. columns,
                Array.ConvertAll(some, row => rows.Events[row].Kind),
                Array.ConvertAll(some, row => (long)rows.Events[row].Status),
                Array.ConvertAll(some, row => rows.Events[row].Text),
            ]);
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
