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

    /// <param name="name">One of <see cref="TestDatabases"/>.</param>
    /// <param name="suffix">Ends the database's unique name.</param>
    public static async Task<ScratchDatabase> CreateAsync(string name, string suffix = "")
    {
        string database = $"scits_test_{Guid.NewGuid():N}{suffix}";
        TestDatabase test = TestDatabases.Named(name);
        ScratchDatabase scratch = test.NewScratch(test, database);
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

    /// <summary>Makes the server refuse samples that are older than this. The table must exist.</summary>
    public virtual Task RefuseSamplesBeforeAsync(TimeSpan age) =>
        ExecuteAsync($"ALTER TABLE samples ADD {ScratchSql.RefusingBefore(age)}");

    /// <param name="time">In ISO 8601.</param>
    public virtual Task DeleteSamplesAfterAsync(string time) => ExecuteAsync($"DELETE FROM samples WHERE time > '{time}'");

    /// <summary>Replaces the mark by which SciTS knows the format of the monitoring table samples.</summary>
    public virtual Task MarkSamplesAsync(string mark) => ExecuteAsync($"COMMENT ON TABLE samples IS '{mark}'");

    /// <summary>Makes a table called events that is not SciTS's.</summary>
    public virtual Task AddForeignEventsAsync() => ExecuteAsync("CREATE TABLE events (title text)");

    /// <summary>Drops one of the monitoring tables.</summary>
    public virtual Task DropTableAsync(string table) => ExecuteAsync($"DROP TABLE {table}");

    public async ValueTask DisposeAsync()
    {
        await DropAsync();
        GC.SuppressFinalize(this);
    }

    private protected abstract Task MakeAsync();

    private protected abstract Task DropAsync();
}
