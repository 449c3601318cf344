namespace SciTS.Databases.Tests;

/// <summary>The scratch database that the tests of one class share. Each test starts without a table.</summary>
public abstract class Subject(string name) : IAsyncLifetime
{
    public string Name => name;

    public ScratchDatabase Scratch { get; private set; } = null!;

    /// <summary>The name needs quoting in every language, and escaping in a URL.</summary>
    public async Task InitializeAsync() => Scratch = await ScratchDatabase.CreateAsync(name, suffix: " Ä'\"`;-&");

    public async Task DisposeAsync() => await (Scratch?.DisposeAsync() ?? ValueTask.CompletedTask);

    public sealed class ClickHouse() : Subject("clickhouse");

    public sealed class ClickHouseCluster() : Subject("clickhouse-cluster");

    public sealed class InfluxDb() : Subject("influxdb");

    public sealed class Timescale() : Subject("timescale");

    public sealed class Postgres() : Subject("postgres");

    public sealed class DuckDb() : Subject("duckdb");
}
