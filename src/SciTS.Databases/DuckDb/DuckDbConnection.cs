using System.Collections.Concurrent;
using System.Data.Common;
using System.Net.Sockets;
using DuckDB.NET.Data;
using DuckDB.NET.Native;
using SciTS.Databases.Ado;
using SciTS.Databases.Shared;

namespace SciTS.Databases.DuckDb;

/// <summary>The connections to one file share one instance of DuckDB, which closes the file with the last of them.</summary>
internal class DuckDbConnection : AdoConnection
{
    private static readonly ConcurrentDictionary<string, bool> OpenedToWrite = new();

    private readonly DuckDbFile file;
    private readonly DuckDBConnection driver;
    private readonly DataChunks chunks = new();
    private readonly WorkerThread worker = new();

    protected DuckDbConnection(DuckDbFile file, DuckDBConnection driver)
        : base(driver) => (this.file, this.driver) = (file, driver);

    /// <summary>Goes through the gateway that has the file open, if there is one.</summary>
    public static Task<DuckDbConnection> OpenAsync(DuckDbFile file, CancellationToken cancel) =>
        ThroughGateway(file) ?? OpenAloneAsync(file, cancel);

    /// <summary>From now on this process opens the file itself, and to write.</summary>
    public static void KeepToThisProcess(DuckDbFile file) => OpenedToWrite[file.Path] = true;

    /// <summary>Never goes through a gateway.</summary>
    public static Task<DuckDbConnection> OpenAloneAsync(DuckDbFile file, CancellationToken cancel)
    {
        KeepToThisProcess(file);
        return OpenAsync(file, readOnly: false, cancel);
    }

    /// <summary>
    /// Read-only, so that several processes can read at once. In a process that writes, all share the writers' mode.
    /// </summary>
    public static Task<DuckDbConnection> OpenToReadAsync(DuckDbFile file, CancellationToken cancel)
    {
        if (file.IsTemporary)
        {
            return OpenAsync(file, cancel);
        }

        if (!File.Exists(file.Path))
        {
            throw new DatabaseException(DatabaseFault.Setup, $"The DuckDB file {file.Path} does not exist; check the path.");
        }

        return ThroughGateway(file) ?? OpenAsync(file, readOnly: !OpenedToWrite.ContainsKey(file.Path), cancel);
    }

    /// <summary>
    /// By default DuckDB may take most of the machine's memory. Past this limit it spills to a folder beside the
    /// file.
    /// </summary>
    public Task LimitMemoryAsync(CancellationToken cancel) => ExecuteAsync("SET threads = 2; SET memory_limit = '256MB'", cancel);

    public virtual async Task AppendAsync(SampleTable table, SampleBatch batch, CancellationToken cancel)
    {
        ThrowIfUnusable();
        chunks.Fill(batch);
        await RunAsync(
            stop =>
            {
                chunks.AppendTo(driver.NativeConnection, table.Name, stop);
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

    private static Task<DuckDbConnection>? ThroughGateway(DuckDbFile file) =>
        !OpenedToWrite.ContainsKey(file.Path) && new SharingSocket(file).Connect() is Socket socket
            ? Task.FromResult<DuckDbConnection>(new SharedDuckDbConnection(file, socket))
            : null;

    private static async Task<DuckDbConnection> OpenAsync(DuckDbFile file, bool readOnly, CancellationToken cancel)
    {
        DuckDbConnection connection = await DatabaseErrors.GuardAsync(
            () => Task.FromResult(Prepare(file, readOnly)), error => Explain(file, error), cancel);
        await connection.OpenAsync(() => connection.RefuseDataFileAsync(cancel), cancel);
        return connection;
    }

    private static DuckDbConnection Prepare(DuckDbFile file, bool readOnly)
    {
        file.PrepareFolder();
        var settings = new DuckDBConnectionStringBuilder { DataSource = file.Path, ["autoinstall_known_extensions"] = "false" };
        settings["access_mode"] = readOnly ? "read_only" : "automatic";
        return new DuckDbConnection(file, new DuckDBConnection(settings.ConnectionString));
    }

    private static DatabaseException Explain(DuckDbFile file, Exception error) => error switch
    {
        _ when Says(error, "Could not set lock") || Says(error, "used by another process") => new DatabaseException(
            DatabaseFault.Unavailable,
            $"The DuckDB file {file.Path} is locked by another process, such as a running gateway; " +
            "stop that one first, or use a database server, which several processes can share.",
            error),
        _ when Says(error, "not a valid DuckDB database") => NotADatabase(file),
        _ => DatabaseErrors.Reported(FaultOf(error), $"DuckDB in {file.Path}", error.Message, error),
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
