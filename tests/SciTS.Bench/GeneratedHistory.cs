using SciTS.Archive.Summarising;
using static System.FormattableString;

namespace SciTS.Bench;

/// <summary>Monitoring tables whose samples are made inside the server, where it can do that.</summary>
internal sealed class GeneratedHistory(string name, ScratchDatabase scratch) : IAsyncDisposable
{
    /// <summary>In the past, so that all before it can be summarised.</summary>
    public static readonly long End = Micros.FromUtc(new DateTime(2023, 12, 21));

    private const int RowsPerWrite = 500_000;
    private const long RowsPerStatement = 20_000_000;

    private long nextRow;

    public string Url => scratch.Url;

    public IMonitoringDatabase Database { get; } = TestDatabases.ResolveMonitoring(scratch.Url);

    /// <summary>The sensors 0, 1, 2 and so on of one source, which was heard once an hour from this time on.</summary>
    public static async Task<GeneratedHistory> CreateAsync(string name, int sensors, long from)
    {
        var history = new GeneratedHistory(name, await ScratchDatabase.CreateAsync(name));
        await using IMonitoringWriter writer = await history.Database.OpenMonitoringWriterAsync(default);
        IEnumerable<SensorInfo> catalog = Enumerable.Range(0, sensors).Select(id => new SensorInfo(id, $"plant.S{id}", "plant"));
        foreach (SensorInfo[] some in catalog.Append(new(sensors, "scits.bench.source.plant.up", "plant")).Chunk(20_000))
        {
            await writer.RegisterAsync(some, default);
        }

        // These also make PostgreSQL's partitions.
        using var heartbeats = new SampleBatch(0);
        for (long time = End; time > from - Micros.Hour; time -= Micros.Hour)
        {
            heartbeats.Add(time, sensors, 1);
        }

        await history.WriteAsync(writer, heartbeats);
        return history;
    }

    /// <summary>Adds a slow wave with noise, read to two decimals.</summary>
    public async Task FillAsync(Range sensors, TimeRange range, long period)
    {
        (int first, int count) = sensors.GetOffsetAndLength(int.MaxValue);
        long ticks = (range.To - range.From) / period;
        long atOnce = Math.Max(1, (name == "influxdb" ? RowsPerWrite : RowsPerStatement) / count);
        for (long tick = 0; tick < ticks; tick += atOnce)
        {
            long rows = Math.Min(atOnce, ticks - tick) * count;
            long start = range.From + (tick * period);
            await (name == "influxdb"
                ? SendAsync(first, count, start, period, rows)
                : scratch.ExecuteAsync(InsertOf(first, count, start, period, rows)));
        }
    }

    public async Task SummariseAsync()
    {
        await AnalyzeAsync();
        await Summaries.TryCatchUpAsync(Database, onProgress: null, default);
        await AnalyzeAsync();
    }

    /// <summary>Merges and compresses a table, as the server would in time.</summary>
    /// <returns>Its bytes on disk, with its indexes.</returns>
    public async Task<long> MeasureAsync(string table)
    {
        await scratch.ExecuteAsync(name switch
        {
            "clickhouse" => $"OPTIMIZE TABLE {table} FINAL",
            "timescale" => $"""
                SELECT compress_chunk(chunk, if_not_compressed => true)
                FROM timescaledb_information.hypertables, show_chunks(hypertable_name::text) AS chunk
                WHERE compression_enabled AND hypertable_name = '{table}'
                """,
            _ => "CHECKPOINT",
        });
        return await AskAsync(name switch
        {
            "clickhouse" => "SELECT sum(bytes_on_disk) FROM system.parts "
                + $"WHERE active AND database = currentDatabase() AND table = '{table}'",
            "timescale" => $"SELECT coalesce(hypertable_size('{table}'), pg_total_relation_size('{table}'))",
            "postgres" => $"SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relname ~ '^{table}'",
            _ => $"SELECT count(DISTINCT block_id) * 262144 FROM pragma_storage_info('{table}')",
        });
    }

    /// <summary>A scratch database gives no answers, so the number travels as a record.</summary>
    public async Task<long> AskAsync(string query)
    {
        string key = Guid.NewGuid().ToString("N");
        await scratch.ExecuteAsync(
            $"INSERT INTO scits_records (kind, key, value) SELECT 'bench', '{key}', CAST(coalesce(({query}), 0) AS TEXT)");
        await using IRecordStore records = await Database.OpenRecordsAsync(default);
        return long.Parse((await records.ReadAsync("bench", default))[key], provider: null);
    }

    public ValueTask DisposeAsync() => scratch.DisposeAsync();

    private Task AnalyzeAsync() =>
        name is "postgres" or "timescale" ? scratch.ExecuteAsync("VACUUM ANALYZE") : Task.CompletedTask;

    private string InsertOf(int first, int count, long start, long period, long rows)
    {
        string micros = Invariant($"{start} + CAST((n - n % {count}) / {count} AS BIGINT) * {period}");
        string numbers = Invariant($"generate_series(0::bigint, {rows - 1}) AS numbers (n)");
        (string time, string random, string source) = name switch
        {
            "clickhouse" => (
                $"fromUnixTimestamp64Micro({micros})",
                "randCanonical()",
                Invariant($"(SELECT number AS n FROM numbers({rows}))")),
            "duckdb" => ($"make_timestamp({micros})", "random()", numbers),
            _ => ($"TIMESTAMPTZ 'epoch' + ({micros}) * INTERVAL '1 microsecond'", "random()", numbers),
        };
        string value = Invariant($"round(2000 + n % {count} + 500 * sin(({micros}) / 1e10) + 100 * {random}) / 100");
        return Invariant($"INSERT INTO samples SELECT {time}, {first} + n % {count}, {value} FROM {source}");
    }

    private async Task SendAsync(int first, int count, long start, long period, long rows)
    {
        using var batch = new SampleBatch((int)rows);
        for (long n = 0; n < rows; n++)
        {
            long time = start + (n / count * period);
            double value = 2000 + (n % count) + (500 * Math.Sin(time / 1e10)) + (100 * Random.Shared.NextDouble());
            batch.Add(time, first + (n % count), Math.Round(value) / 100);
        }

        await using IMonitoringWriter writer = await Database.OpenMonitoringWriterAsync(default);
        await WriteAsync(writer, batch);
    }

    private Task WriteAsync(IMonitoringWriter writer, SampleBatch batch) =>
        writer.WriteAsync(new DeliveryKey("bench", nextRow, nextRow += batch.Count), batch, default);
}
