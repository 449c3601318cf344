using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.ClickHouse;

internal sealed class ClickHouseDatabase(ServerUrl url) : IBenchmarkDatabase, IMonitoringDatabase
{
    private readonly ClickHouseCluster? cluster = ClickHouseCluster.Of(url);

    public DatabaseKind Kind => url.Kind;

    public string Address => url.ToString();

    public IBenchmarkTable Administer(SampleTable table) => new ClickHouseTable(url, cluster, table);

    public async Task<ServerInfo> InspectAsync(CancellationToken cancel)
    {
        const string SettingsQuery = """
            SELECT name, value FROM system.merge_tree_settings WHERE name IN ('fsync_after_insert', 'fsync_part_directory')
            UNION ALL
            SELECT name, value FROM system.settings WHERE name IN ('async_insert', 'distributed_foreground_insert')
            """;

        // With the writers' settings, so that the server reports those, or refuses them before any work.
        using ClickHouseSession session = await ClickHouseSession.OpenAsync(url, ClickHouseWriter.Settings, cancel);
        Dictionary<string, string> settings =
            (await session.QueryAsync($"SELECT * FROM ({SettingsQuery}) ORDER BY name", cancel)).ToSettings();
        bool durable =
            settings.GetValueOrDefault("fsync_after_insert") == "1" && settings.GetValueOrDefault("fsync_part_directory") == "1";
        List<string> notes = [];
        if (cluster is not null)
        {
            ServerUrl[] shards = await cluster.FindShardsAsync(session, cancel);
            notes.Add(Invariant($"The table is sharded by sensor over {shards.Length} servers."));
        }

        return new ServerInfo(session.Version, durable, settings, notes);
    }

    public async Task<ISampleWriter> OpenWriterAsync(SampleTable table, CancellationToken cancel) =>
        new ClickHouseWriter(await ClickHouseSession.OpenAsync(url, ClickHouseWriter.Settings, cancel), table);

    public async Task<IQueryReader> OpenReaderAsync(SampleTable table, CancellationToken cancel) =>
        new ClickHouseReader(await ClickHouseSession.OpenAsync(url, ClickHouseReader.Settings, cancel), table);

    public async Task<IMonitoringWriter> OpenMonitoringWriterAsync(CancellationToken cancel) =>
        await new ClickHouseMonitoringWriter().PrepareOrCloseAsync(writer => writer.ConnectAsync(url, cluster, cancel));

    public async Task<IHistoryTables> OpenHistoryAsync(bool toWrite, CancellationToken cancel)
    {
        ClickHouseSession session = await ClickHouseSession.OpenAsync(url, ClickHouseHistoryTables.SettingsFor(toWrite), cancel);
        return await new ClickHouseHistoryTables(session)
            .PrepareOrCloseAsync(_ => toWrite ? Task.CompletedTask : ClickHouseSchema.RequireAsync(session, cancel));
    }

    public async Task<IRecordStore> OpenRecordsAsync(CancellationToken cancel) =>
        new ClickHouseRecordStore(await ClickHouseSession.OpenAsync(url, cancel));

    public async Task<IMonitoringReader> OpenMonitoringReaderAsync(CancellationToken cancel)
    {
        ClickHouseSession session = await ClickHouseSession.OpenAsync(url, ClickHouseReader.Settings, cancel);
        return await new ClickHouseMonitoringReader(session)
            .PrepareOrCloseAsync(_ => ClickHouseSchema.RequireAsync(session, cancel));
    }
}
