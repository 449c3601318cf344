using SciTS.Databases.Sql;

namespace SciTS.Databases.DuckDb;

internal sealed class DuckDbDatabase(DuckDbFile file) : IBenchmarkDatabase, IMonitoringDatabase, IDisposable
{
    private const string Scheme = "duckdb";

    public string Name => Scheme;

    public string Address => file.IsTemporary ? Scheme : $"{Scheme}:{file.Path}";

    public Hosting Hosting => Hosting.Embedded;

    public static DuckDbDatabase FromUrl(string url, string? baseFolder)
    {
        string rest = url[Scheme.Length..];
        if (rest.Length == 0)
        {
            return new DuckDbDatabase(DuckDbFile.Temporary());
        }

        string path = rest.StartsWith("://", StringComparison.Ordinal) ? rest[3..] : rest[1..];
        return rest[0] != ':' || path is "" or [':', ..] || path.Any(letter => letter == '?' || char.IsControl(letter))
            ? throw new BadInputException("Write duckdb:FILE, without options, or just duckdb for a temporary file.")
            : new DuckDbDatabase(new DuckDbFile(Path.GetFullPath(Path.Combine(baseFolder ?? "", path)), IsTemporary: false));
    }

    public async Task<ServerInfo> InspectAsync(CancellationToken cancel)
    {
        await using DuckDbConnection connection = await DuckDbConnection.OpenAsync(file, cancel);
        string version = await connection.ScalarAsync("SELECT ltrim(version(), 'v')", cancel);
        List<string[]> settings = await connection.QueryAsync(
            "SELECT name, value FROM duckdb_settings() WHERE name IN ('checkpoint_threshold', 'memory_limit', 'threads')",
            cancel);

        // Every commit syncs the write-ahead log, and no setting turns that off.
        return new ServerInfo(version, Durable: true, settings.ToSettings(),
        [
            "DuckDB runs inside the client, so no network is crossed and its work counts as client CPU time.",
            "DuckDB keeps rows in their order of arrival, so the sort order does not apply.",
        ]);
    }

    public IBenchmarkTable Administer(SampleTable table) => new DuckDbTable(file, table);

    public async Task<ISampleWriter> OpenWriterAsync(SampleTable table, CancellationToken cancel)
    {
        DuckDbConnection connection = await DuckDbConnection.OpenAsync(file, cancel);
        return new AdoWriter(connection, (batch, stop) => connection.AppendAsync(table, batch, stop));
    }

    public async Task<IQueryReader> OpenReaderAsync(SampleTable table, CancellationToken cancel)
    {
        DuckDbConnection connection = await DuckDbConnection.OpenToReadAsync(file, cancel);
        return await new AdoReader(connection, DuckDbQueries.Instance, table)
            .PreparedAsync(_ => table == SampleTable.Monitoring ? connection.LimitMemoryAsync(cancel) : Task.CompletedTask);
    }

    public async Task<IMonitoringWriter> OpenMonitoringWriterAsync(CancellationToken cancel)
    {
        DuckDbConnection connection = await DuckDbConnection.OpenAsync(file, cancel);
        return await new DuckDbMonitoringWriter(connection, new DuckDbSchema(connection, file)).PreparedAsync(async writer =>
        {
            await connection.LimitMemoryAsync(cancel);
            await writer.CreateMissingTablesAsync(cancel);
        });
    }

    public async Task<IMonitoringReader> OpenMonitoringReaderAsync(CancellationToken cancel)
    {
        DuckDbConnection connection = await DuckDbConnection.OpenToReadAsync(file, cancel);
        return await new AdoMonitoringReader(connection, DuckDbQueries.Instance).PreparedAsync(async _ =>
        {
            await connection.LimitMemoryAsync(cancel);
            await new DuckDbSchema(connection, file).RequireAsync(cancel);
        });
    }

    public void Dispose() => file.DeleteIfTemporary();
}
