using System.Data.Common;
using DuckDB.NET.Data;
using DuckDB.NET.Native;
using SciTS.Databases.Sql;

namespace SciTS.Databases.DuckDb;

/// <summary>The connections to one file share one instance of DuckDB, which closes the file with the last of them.</summary>
internal sealed class DuckDbConnection : AdoConnection, ISampleWriter
{
    private readonly DuckDbFile file;
    private readonly DuckDBConnection driver;
    private readonly DataChunks chunks = new();
    private readonly WorkerThread worker = new();

    private DuckDbConnection(DuckDbFile file, DuckDBConnection driver)
        : base(driver) => (this.file, this.driver) = (file, driver);

    public static async Task<DuckDbConnection> OpenAsync(DuckDbFile file, CancellationToken cancel)
    {
        DuckDbConnection connection = await Faults.GuardAsync(
            () => Task.FromResult(Prepare(file)), error => Explain(file, error), cancel);
        await connection.OpenAsync(() => connection.RefuseDataFileAsync(cancel), cancel);
        return connection;
    }

    public async Task WriteAsync(SampleBatch batch, CancellationToken cancel)
    {
        ThrowIfUnusable();
        chunks.Fill(batch);
        await RunAsync(
            stop =>
            {
                chunks.AppendTo(driver.NativeConnection, SampleTable.Benchmark.Name, stop);
                return Task.CompletedTask;
            },
            cancel);
    }

    protected override Task Start(Func<Task> call) => worker.RunAsync(call);

    protected override DbCommand Command(string sql) => new DuckDBCommand(sql, driver) { UseStreamingMode = true };

    protected override Task CloseAsync()
    {
        worker.Dispose();
        chunks.Dispose();
        return base.CloseAsync();
    }

    protected override DatabaseException Explain(Exception error) => Explain(file, error);

    private static DuckDbConnection Prepare(DuckDbFile file)
    {
        file.PrepareFolder();
        var settings = new DuckDBConnectionStringBuilder { DataSource = file.Path, ["autoinstall_known_extensions"] = "false" };
        return new DuckDbConnection(file, new DuckDBConnection(settings.ConnectionString));
    }

    private static DatabaseException Explain(DuckDbFile file, Exception error) => error switch
    {
        _ when Says(error, "Could not set lock") || Says(error, "used by another process") => new DatabaseException(
            DatabaseFault.Unavailable,
            $"The DuckDB file {file.Path} is locked by another process; stop that one or use another file.",
            error),
        _ when Says(error, "not a valid DuckDB database") => NotADatabase(file),
        _ => Faults.Reported(FaultOf(error), $"DuckDB in {file.Path}", error.Message, error),
    };

    private static DatabaseFault FaultOf(Exception error) =>
        ((error as DuckDBException)?.ErrorType ?? (error as DataChunks.AppendException)?.ErrorType) switch
        {
            _ when Says(error, "does not exist") || Says(error, "could not be found") || Says(error, "DuckDBOpen") =>
                DatabaseFault.Setup,
            DuckDBErrorType.Io or DuckDBErrorType.OutOfMemory or DuckDBErrorType.Transaction or DuckDBErrorType.Fatal =>
                DatabaseFault.Unavailable,
            DuckDBErrorType.Permission or null => DatabaseFault.Setup,
            _ => DatabaseFault.Refused,
        };

    private static bool Says(Exception error, string words) => error.Message.Contains(words, StringComparison.Ordinal);

    private static DatabaseException NotADatabase(DuckDbFile file) =>
        new(DatabaseFault.Setup, $"{file.Path} is not a DuckDB database; name another file.");

    /// <summary>DuckDB opens a CSV or Parquet file as a database in memory, which would lose all that is written.</summary>
    private async Task RefuseDataFileAsync(CancellationToken cancel)
    {
        if (await ScalarAsync("SELECT path FROM duckdb_databases() WHERE database_name = current_database()", cancel) is "")
        {
            throw NotADatabase(file);
        }
    }
}
