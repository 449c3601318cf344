using SciTS.Databases.Sql;

namespace SciTS.Databases.Postgres;

/// <summary>A heap with one B-tree in the sort order.</summary>
internal class PostgresTable(PostgresServer server) : AdoTable
{
    protected override string CommentQuery => """
        SELECT CASE relkind WHEN 'r' THEN obj_description(oid, 'pg_class') END
        FROM pg_class WHERE oid = to_regclass('sensor_data')
        """;

    protected override string SchemaQuery => """
        SELECT format('CREATE TABLE sensor_data (%s);', string_agg(
            concat_ws(' ', attname, format_type(atttypid, atttypmod), CASE WHEN attnotnull THEN 'NOT NULL' END),
            ', ' ORDER BY attnum))
        FROM pg_attribute WHERE attrelid = 'sensor_data'::regclass AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT pg_get_indexdef(indexrelid) || ';' FROM pg_index WHERE indrelid = 'sensor_data'::regclass
        """;

    protected override string SizeQuery => "SELECT pg_total_relation_size('sensor_data')";

    protected override async Task<AdoConnection> ConnectAsync(CancellationToken cancel) =>
        await PostgresConnection.OpenAsync(server, cancel);

    protected override Task<string> DefinitionAsync(AdoConnection connection, SortOrder order, CancellationToken cancel) =>
        Task.FromResult($"""
            CREATE TABLE sensor_data (time timestamptz NOT NULL, sensor_id bigint NOT NULL, value double precision NOT NULL);
            CREATE INDEX ON sensor_data ({(order == SortOrder.SensorTime ? "sensor_id, time" : "time, sensor_id")})
            """);

    // No cast gives the bits of a double, so they go through its wire form.
    protected override string ChecksumQuery(long sliceLength) => $"""
        SELECT (extract(epoch FROM slice) * 1000000)::bigint, count(*), sum(bits # (sensor_id << 32))::text
        FROM (SELECT {PostgresQueries.Plain.Bucket(sliceLength)} AS slice,
                     sensor_id,
                     ('x' || encode(float8send(value), 'hex'))::bit(64)::bigint AS bits
              FROM sensor_data) AS samples
        GROUP BY slice
        ORDER BY slice
        """;

    protected override Task TidyAsync(AdoConnection connection, CancellationToken cancel) =>
        connection.ExecuteAsync("VACUUM ANALYZE sensor_data", cancel);

    /// <summary>The E form means the same whatever standard_conforming_strings is.</summary>
    protected override string Literal(string text) => "E" + base.Literal(text.Replace(@"\", @"\\", StringComparison.Ordinal));
}
