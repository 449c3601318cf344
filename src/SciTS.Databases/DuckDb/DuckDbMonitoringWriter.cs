using DuckDB.NET.Native;
using SciTS.Databases.Monitoring;
using SciTS.Databases.PostgresDialect;

namespace SciTS.Databases.DuckDb;

internal sealed class DuckDbMonitoringWriter(DuckDbConnection connection, PostgresDialectSchema schema)
    : PostgresDialectMonitoringWriter(connection, schema)
{
    /// <summary>Of two transactions that make the same table or sensor, DuckDB fails one instead of letting it wait.</summary>
    private static readonly SemaphoreSlim DdlAndCatalogLock = new(1);

    private readonly PostgresDialectSchema schema = schema;

    public Task CreateMissingTablesAsync(CancellationToken cancel) =>
        OneAtATimeAsync(() => schema.CreateMissingAsync(cancel), cancel);

    protected override Task AppendAsync(SampleBatch samples, CancellationToken cancel) =>
        connection.AppendAsync(SampleTable.Monitoring, samples, cancel);

    protected override Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel) =>
        OneAtATimeAsync(() => base.SaveSensorsAsync(sensors, cancel), cancel);

    /// <summary>The next checkpoint frees the emptied row groups for new rows.</summary>
    protected override Task RemoveAsync(TimeRange range, CancellationToken cancel) => connection.ExecuteAsync(
        string.Concat(MonitoringTables.Timed.Select(table => $"DELETE FROM {table} {DuckDbQueries.Instance.Within(range)};")),
        cancel);

    protected override string ConstraintsQuery(string table) => $"""
        SELECT constraint_text, expression FROM duckdb_constraints()
        WHERE {DuckDbTable.Here} AND lower(table_name) = '{table}' AND constraint_type = 'CHECK'
        """;

    /// <summary>Not every broken constraint: two attempts at one delivery may clash on the cursor's key.</summary>
    protected override bool BlamesRow(DatabaseException error) =>
        error.InnerException is DataChunks.AppendException { ErrorType: DuckDBErrorType.Constraint }
        || error.Message.Contains("CHECK constraint failed", StringComparison.Ordinal);

    private static async Task OneAtATimeAsync(Func<Task> work, CancellationToken cancel)
    {
        await DdlAndCatalogLock.WaitAsync(cancel);
        try
        {
            await work();
        }
        finally
        {
            DdlAndCatalogLock.Release();
        }
    }
}
