using SciTS.Databases.Ado;
using SciTS.Databases.PostgresDialect;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Postgres;

internal class PostgresDatabase(ServerUrl url) : IBenchmarkDatabase, IMonitoringDatabase
{
    public DatabaseKind Kind => Server.Url.Kind;

    public string Address => Server.Url.ToString();

    protected PostgresServer Server { get; } = new(url);

    protected virtual PostgresQueries Queries => PostgresQueries.Plain;

    public async Task<ServerInfo> InspectAsync(CancellationToken cancel)
    {
        await using PostgresConnection connection = await PostgresConnection.OpenAsync(Server, cancel);
        return await InspectAsync(connection, cancel);
    }

    public virtual IBenchmarkTable Administer(SampleTable table) => new PostgresTable(Server, table);

    public async Task<ISampleWriter> OpenWriterAsync(SampleTable table, CancellationToken cancel)
    {
        PostgresConnection connection = await PostgresConnection.OpenAsync(Server, cancel);
        return await new AdoWriter(connection, (batch, stop) => connection.CopyAsync(table, batch, stop))
            .PrepareOrCloseAsync(_ => connection.FitEncoderAsync(table, cancel));
    }

    public async Task<IQueryReader> OpenReaderAsync(SampleTable table, CancellationToken cancel) =>
        new AdoReader(await PostgresConnection.OpenAsync(Server, cancel), Queries, table);

    public async Task<IMonitoringWriter> OpenMonitoringWriterAsync(CancellationToken cancel)
    {
        PostgresConnection connection = await PostgresConnection.OpenAsync(Server, cancel);
        PostgresSchema schema = SchemaOn(connection);
        return await new PostgresMonitoringWriter(connection, schema).PrepareOrCloseAsync(_ => schema.CreateMissingAsync(cancel));
    }

    public async Task<IHistoryTables> OpenHistoryAsync(bool toWrite, CancellationToken cancel)
    {
        PostgresConnection connection = await PostgresConnection.OpenAsync(Server, cancel);
        PostgresSchema schema = SchemaOn(connection);
        return await new PostgresHistoryTables(connection, schema, Queries).PrepareOrCloseAsync(async _ =>
        {
            await connection.ExecuteAsync(PostgresHistoryTables.Settings, cancel);
            await (toWrite ? Task.CompletedTask : schema.RequireAsync(cancel));
        });
    }

    public async Task<IRecordStore> OpenRecordsAsync(CancellationToken cancel)
    {
        PostgresConnection connection = await PostgresConnection.OpenAsync(Server, cancel);
        return new PostgresDialectRecordStore(connection, SchemaOn(connection));
    }

    public async Task<IMonitoringReader> OpenMonitoringReaderAsync(CancellationToken cancel)
    {
        PostgresConnection connection = await PostgresConnection.OpenAsync(Server, cancel);
        return await new AdoMonitoringReader(connection, Queries)
            .PrepareOrCloseAsync(_ => SchemaOn(connection).RequireAsync(cancel));
    }

    protected virtual PostgresSchema SchemaOn(PostgresConnection connection) => new(connection, Server.Url);

    protected virtual async Task<ServerInfo> InspectAsync(PostgresConnection connection, CancellationToken cancel)
    {
        const string SettingsQuery = """
            SELECT name, current_setting(name) FROM pg_settings
            WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes', 'wal_level', 'max_wal_size', 'shared_buffers')
            ORDER BY name
            """;
        Dictionary<string, string> settings = (await connection.QueryAsync(SettingsQuery, cancel)).ToSettings();
        bool durable = settings.GetValueOrDefault("fsync") == "on" && settings.GetValueOrDefault("synchronous_commit") != "off";
        return new ServerInfo(connection.Version, durable, settings, Notes: []);
    }
}
