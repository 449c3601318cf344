using SciTS.Databases.Ado;
using SciTS.Databases.Postgres;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Timescale;

/// <summary>Samples and events are hypertables with a chunk for each week, compressed later where the licence allows.</summary>
internal sealed class TimescaleSchema(AdoConnection connection, ServerUrl url) : PostgresSchema(connection, url)
{
    private readonly AdoConnection connection = connection;
    private readonly ServerUrl url = url;

    /// <summary>Beside compressed samples, summaries that were not compressed would take a large share of the disk.</summary>
    public override async Task<string> DefineSummaryLayoutAsync(string table, CancellationToken cancel)
    {
        string compressed = $"""
            SELECT create_hypertable(
                '{table}', 'time', chunk_time_interval => INTERVAL '16 days', create_default_indexes => false,
                if_not_exists => true);
            ALTER TABLE {table} SET (
                timescaledb.compress, timescaledb.compress_segmentby = 'seconds',
                timescaledb.compress_orderby = 'sensor_id, time');
            SELECT add_compression_policy('{table}', INTERVAL '1 day', if_not_exists => true);
            """;
        TimescaleExtension extension = await TimescaleExtension.ReadAsync(connection, url, cancel);
        return extension.Compresses ? compressed : "";
    }

    protected override async Task<string> DefineTimedAsync(string table, CancellationToken cancel)
    {
        string hypertable = $"""
            {CreateTable(table)};
            SELECT create_hypertable('{table}', 'time', chunk_time_interval => INTERVAL '7 days', create_default_indexes => false)
            """;
        string compression = $"""
            ALTER TABLE {table} SET (
                timescaledb.compress, timescaledb.compress_segmentby = 'sensor_id', timescaledb.compress_orderby = 'time');
            SELECT add_compression_policy('{table}', INTERVAL '7 days')
            """;
        TimescaleExtension extension = await TimescaleExtension.ReadAsync(connection, url, cancel);
        return extension.Compresses ? $"{hypertable}; {compression}" : hypertable;
    }
}
