namespace SciTS.Testing;

/// <summary>
/// A database of a test's own, on the server that SCITS_NAME_URL names, with a way in that bypasses the benchmark.
/// </summary>
public abstract class ScratchDatabase : IAsyncDisposable
{
    private protected ScratchDatabase()
    {
    }

    /// <summary>With its secrets, as a user would type it.</summary>
    public abstract string Url { get; }

    public virtual int Port => throw new NotSupportedException("An embedded database has no port.");

    /// <param name="name">clickhouse, clickhouse-cluster, influxdb, timescale, postgres or duckdb.</param>
    /// <param name="suffix">Ends the database's unique name.</param>
    public static async Task<ScratchDatabase> CreateAsync(string name, string suffix = "")
    {
        string database = $"scits_test_{Guid.NewGuid():N}{suffix}";
        ScratchDatabase scratch = name switch
        {
            "clickhouse" or "clickhouse-cluster" => new ScratchClickHouse(name, database),
            "influxdb" => new ScratchInflux(database),
            "timescale" or "postgres" => new ScratchPostgres(name, database),
            "duckdb" => new ScratchDuckDb(database),
            _ => throw new ArgumentOutOfRangeException(nameof(name), name, "No such test database."),
        };
        await scratch.MakeAsync();
        return scratch;
    }

    /// <summary>The URL through a <see cref="FaultyProxy"/> to <see cref="Port"/>.</summary>
    public virtual string UrlVia(int proxyPort) => throw new NotSupportedException("An embedded database has no port.");

    /// <summary>Runs SQL or InfluxQL in this database.</summary>
    public abstract Task ExecuteAsync(string nativeStatement);

    /// <summary>Makes a sensor_data with one row and no manifest.</summary>
    public abstract Task AddForeignTableAsync();

    /// <summary>Counts the samples in sensor_data.</summary>
    public abstract Task<long> CountRowsAsync();

    /// <summary>Overwrites one stored sample of sensor_data.</summary>
    public abstract Task ChangeValueAsync(long time, long sensor, double value);

    /// <summary>Makes the server refuse rows of samples with this value. The table must exist. InfluxDB has no way to.</summary>
    public virtual Task RefuseSamplesAsync(double value) => throw new NotSupportedException("This database has no constraints.");

    public async ValueTask DisposeAsync()
    {
        await DropAsync();
        GC.SuppressFinalize(this);
    }

    private protected abstract Task MakeAsync();

    private protected abstract Task DropAsync();
}
