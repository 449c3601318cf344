using SciTS.Databases.Monitoring;
using SciTS.Databases.Shared;
using static SciTS.Databases.ClickHouse.ClickHouseSql;

namespace SciTS.Databases.ClickHouse;

/// <summary>Writes the monitoring tables of one server: those of a lone one, or a shard's share of the sensors.</summary>
internal sealed class ShardWriter(ClickHouseSession session, ClickHouseSchema schema, Func<long, bool> holdsSensor) : IDisposable
{
    private readonly NativeEncoder encoder = new();
    private readonly SampleBatch shareBuffer = new(0);
    private readonly Dictionary<(string Table, string Stream), long> cursors = [];
    private readonly HashSet<(string Table, string Stream)> confirmed = [];

    public ClickHouseSession Session => session;

    private string CursorTable => TableIn(session.Url, MonitoringTables.Cursors);

    public async Task StoreAsync(DeliveryRows rows, CancellationToken cancel)
    {
        DeliveryRows share = schema.IsSharded ? await ShareOfAsync(rows, cancel) : rows;
        if (share.Count > 0)
        {
            string token = Invariant($"{rows.Key.Stream}:{rows.Key.First}:{rows.Key.End}");
            await InsertAsync(share, token, cancel);

            // Only a connection's first delivery of a stream can be a repeat.
            if (!confirmed.Contains((rows.Table, rows.Key.Stream)))
            {
                await ResendLostMonthsAsync(share, token, cancel);
            }
        }

        confirmed.Add((rows.Table, rows.Key.Stream));
    }

    /// <summary>Notes that this shard has its share of a delivery, whose rows will come again under other tokens.</summary>
    public async Task MoveCursorAsync(DeliveryRows rows, CancellationToken cancel)
    {
        (string table, string stream) = (rows.Table, rows.Key.Stream);
        if (rows.Key.End > cursors[(table, stream)])
        {
            await session.ExecuteAsync(
                Invariant($"INSERT INTO {CursorTable} VALUES ('{schema.StoreOf(table)}', '{stream}', {rows.Key.End})"), cancel);
            cursors[(table, stream)] = rows.Key.End;
        }
    }

    /// <param name="reasons">Takes the reason for each row of this shard that breaks a constraint.</param>
    public Task FindRefusedAsync(DeliveryRows rows, string?[] reasons, CancellationToken cancel)
    {
        int[] share = [.. Enumerable.Range(0, rows.Count).Where(row => holdsSensor(rows.SensorAt(row)))];
        return new ConstraintCheck(session, Store(rows.Table)).FindBreakingAsync(rows, share, reasons, cancel);
    }

    public async Task<List<SensorInfo>> FindSensorsAsync(long[] ids, CancellationToken cancel)
    {
        string query = $"SELECT {MonitoringTables.SensorColumns} FROM {Store(MonitoringTables.Sensors)} FINAL " +
            $"WHERE sensor_id IN ({string.Join(',', ids)})";
        List<string[]> rows = await session.QueryAsync(query, cancel);
        return rows.ConvertAll(MonitoringTables.ToSensor);
    }

    public async Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel)
    {
        SensorInfo[] own = Array.FindAll(sensors, sensor => holdsSensor(sensor.Id));
        if (own.Length > 0)
        {
            string insert = $"INSERT INTO {Store(MonitoringTables.Sensors)} FORMAT Native";
            await session.InsertAsync(insert, NativeBlock.Of(own), cancel);
        }
    }

    public async Task DropMonthsAsync(TimeRange range, CancellationToken cancel)
    {
        foreach (string table in MonitoringTables.Timed)
        {
            string oldMonths = $"""
                SELECT DISTINCT partition_id FROM system.parts
                WHERE active AND database = {Literal(session.Url.Database)} AND table = '{schema.StoreOf(table)}'
                  AND partition_id >= '{Month.FirstFrom(range.From).Name}' AND partition_id < '{Month.Of(range.To).Name}'
                """;
            foreach (string[] month in await session.QueryAsync(oldMonths, cancel))
            {
                await session.ExecuteAsync(
                    $"ALTER TABLE {Store(table)} DROP PARTITION ID {Literal(month[0])} SETTINGS max_partition_size_to_drop = 0",
                    cancel);
            }
        }
    }

    public void Dispose()
    {
        session.Dispose();
        shareBuffer.Dispose();
    }

    private string Store(string table) => TableIn(session.Url, schema.StoreOf(table));

    private async Task<DeliveryRows> ShareOfAsync(DeliveryRows rows, CancellationToken cancel)
    {
        (string table, string stream) = (rows.Table, rows.Key.Stream);
        if (!cursors.TryGetValue((table, stream), out long cursor))
        {
            List<string[]> stored = await session.QueryAsync(
                $"SELECT max(next_row) FROM {CursorTable} WHERE target = '{schema.StoreOf(table)}' AND stream = '{stream}'",
                cancel);
            cursors[(table, stream)] = cursor = TextRows.ToInt64(stored[0][0]);
        }

        int first = rows.RowsBefore(cursor);
        return rows.Where(row => row >= first && holdsSensor(rows.SensorAt(row)), shareBuffer);
    }

    private Task InsertAsync(DeliveryRows rows, string token, CancellationToken cancel) => session.InsertAsync(
        $"INSERT INTO {Store(rows.Table)} (time, sensor_id, {(rows.Samples is null ? "kind, status, text" : "value")}) " +
        $"SETTINGS insert_deduplication_token = '{token}' FORMAT Native",
        rows.Samples is null ? NativeBlock.Of(rows.Events) : encoder.Encode(rows.Samples),
        cancel);

    /// <summary>
    /// The server records a token just before it commits the part. If it died in between, it takes the repeat for a
    /// duplicate and stores nothing. So each month's part is looked for by one of its rows, and sent again if it is not there.
    /// </summary>
    private async Task ResendLostMonthsAsync(DeliveryRows rows, string token, CancellationToken cancel)
    {
        Dictionary<Month, int> latestRows = rows.LatestRowByMonth();
        IEnumerable<string> keys =
            latestRows.Values.Select(row => Invariant($"({rows.SensorAt(row)}, {Queries.Time(rows.TimeAt(row))})"));
        List<string[]> found = await session.QueryAsync(
            $"SELECT DISTINCT toYYYYMM(time) FROM {Store(rows.Table)} WHERE (sensor_id, time) IN ({string.Join(", ", keys)})",
            cancel);

        using var buffer = new SampleBatch(0);
        foreach (Month month in latestRows.Keys.ExceptBy(found.Select(row => row[0]), month => month.Name))
        {
            await InsertAsync(rows.Where(row => month.Holds(rows.TimeAt(row)), buffer), $"{token}:{month.Name}", cancel);
        }
    }
}
