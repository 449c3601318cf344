using SciTS.Databases.Monitoring;

namespace SciTS.Databases.Sql;

/// <summary>Stores each delivery once by moving its stream's cursor in the same transaction as the rows.</summary>
internal abstract class AdoMonitoringWriter(AdoConnection connection, AdoSchema schema) : MonitoringWriter
{
    /// <summary>DuckDB takes about a kilobyte of memory for each row of a statement's arrays.</summary>
    private const int EventsPerStatement = 10_000;

    private readonly SampleBatch room = new(0);

    public override ValueTask DisposeAsync()
    {
        room.Dispose();
        return connection.DisposeAsync();
    }

    protected override async Task StoreAsync(Delivery rows, CancellationToken cancel)
    {
        for (int stored = 0; stored < rows.Count;)
        {
            await TransactAsync(async () => stored = await StoreNextAsync(rows, cancel), cancel);
        }
    }

    protected override async Task<List<SensorInfo>> FindSensorsAsync(long[] ids, CancellationToken cancel) =>
        (await connection.QueryAsync(
            $"SELECT {MonitoringTables.SensorColumns} FROM sensors WHERE sensor_id IN (SELECT unnest($1::bigint[]))",
            [ids],
            cancel)).ConvertAll(MonitoringTables.ToSensor);

    protected override Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel)
    {
        const string Upsert = $"""
            INSERT INTO sensors ({MonitoringTables.SensorColumns})
            SELECT unnest($1::bigint[]), unnest($2::text[]), unnest($3::text[]), unnest($4::text[]), unnest($5::text[])
            ON CONFLICT (sensor_id) DO UPDATE SET source = excluded.source, node = excluded.node, unit = excluded.unit
            WHERE sensors.name = excluded.name
            """;
        Array[] columns =
        [
            Array.ConvertAll(sensors, sensor => sensor.Id),
            Array.ConvertAll(sensors, sensor => sensor.Name),
            Array.ConvertAll(sensors, sensor => sensor.Source),
            Array.ConvertAll(sensors, sensor => sensor.Node),
            Array.ConvertAll(sensors, sensor => sensor.Unit),
        ];
        return TransactAsync(() => connection.QueryAsync(Upsert, columns, cancel), cancel);
    }

    protected abstract Task AppendAsync(SampleBatch samples, CancellationToken cancel);

    /// <summary>Where a transaction that starts at the row <paramref name="first"/> has to end.</summary>
    protected virtual int EndOfTransaction(Delivery rows, int first) => rows.Count;

    private async Task TransactAsync(Func<Task> work, CancellationToken cancel)
    {
        await connection.ExecuteAsync(schema.Begin, cancel);
        try
        {
            await work();
        }
        catch (DatabaseException error) when (BlamesRow(error))
        {
            // Only after a refusal is the connection used again.
            await connection.ExecuteAsync("ROLLBACK", cancel);
            throw;
        }

        await connection.ExecuteAsync("COMMIT", cancel);
    }

    /// <returns>How many of the rows are stored once this transaction commits.</returns>
    private async Task<int> StoreNextAsync(Delivery rows, CancellationToken cancel)
    {
        // Writing the cursor before reading it settles a race with an earlier attempt that is still running.
        string ofStream = $"WHERE target = '{rows.Table}' AND stream = '{rows.Key.Stream}'";
        await connection.ExecuteAsync(
            $"""
            INSERT INTO scits_cursors VALUES ('{rows.Table}', '{rows.Key.Stream}', 0) ON CONFLICT DO NOTHING;
            UPDATE scits_cursors SET next_row = next_row {ofStream}
            """,
            cancel);
        int first = rows.RowsBefore(
            TextRows.ToInt64(await connection.ScalarAsync($"SELECT next_row FROM scits_cursors {ofStream}", cancel)));
        if (first == rows.Count)
        {
            return first;
        }

        int end = rows.IsDense ? EndOfTransaction(rows, first) : rows.Count;
        Delivery part = rows.Slice(first, end, room);
        await (part.Samples is null ? Task.CompletedTask : AppendAsync(part.Samples, cancel));
        foreach (SensorEvent[] events in part.Events.Chunk(EventsPerStatement))
        {
            await InsertAsync(events, cancel);
        }

        await connection.ExecuteAsync(
            Invariant($"UPDATE scits_cursors SET next_row = {rows.Key.End - (rows.Count - end)} {ofStream}"), cancel);
        return end;
    }

    private async Task InsertAsync(SensorEvent[] events, CancellationToken cancel) => await connection.QueryAsync(
        $"""
        INSERT INTO events (time, sensor_id, kind, status, text)
        SELECT unnest($1::{schema.TimeType}[]), unnest($2::bigint[]), unnest($3::text[]), unnest($4::bigint[]), unnest($5::text[])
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
