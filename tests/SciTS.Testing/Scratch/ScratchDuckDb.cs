using SciTS.Databases.DuckDb;
using SciTS.Databases.Monitoring;

namespace SciTS.Testing;

/// <summary>Holds the file open only during a call, so that another process can use it in between.</summary>
internal sealed class ScratchDuckDb(string database) : ScratchDatabase
{
    private readonly DuckDbFile file = new(
        Path.Combine(Path.GetTempPath(), $"scits-test-{Guid.NewGuid():N}", $"{database}.duckdb"), IsTemporary: true);

    public override string Url => $"duckdb:{file.Path}";

    public override async Task ExecuteAsync(string nativeStatement)
    {
        await using DuckDbConnection connection = await DuckDbConnection.OpenAsync(file, default);
        await connection.ExecuteAsync(nativeStatement, default);
    }

    public override Task AddForeignTableAsync() => ExecuteAsync(ScratchSql.AddForeignTable);

    public override async Task<long> CountRowsAsync()
    {
        await using DuckDbConnection connection = await DuckDbConnection.OpenAsync(file, default);
        return await ScratchSql.CountRowsAsync(connection);
    }

    public override Task ChangeValueAsync(long time, long sensor, double value) =>
        ExecuteAsync(ScratchSql.ChangeValue(time, sensor, value));

    public override Task RefuseSamplesAsync(double value) => ConstrainSamplesAsync(ScratchSql.Refusing(value));

    public override Task RefuseSamplesBeforeAsync(TimeSpan age) => ConstrainSamplesAsync(ScratchSql.RefusingBefore(age));

    private protected override Task MakeAsync() => ExecuteAsync("CHECKPOINT");

    private protected override Task DropAsync() => Task.Run(file.DeleteIfTemporary);

    /// <summary>DuckDB cannot add a constraint to a table, so the table is made anew.</summary>
    private Task ConstrainSamplesAsync(string constraint) => ExecuteAsync($"""
        BEGIN;
        CREATE TABLE checked (time timestamp, sensor_id bigint, value double, {constraint});
        INSERT INTO checked FROM samples;
        DROP TABLE samples;
        ALTER TABLE checked RENAME TO samples;
        COMMENT ON TABLE samples IS '{MonitoringTables.Mark}';
        COMMIT
        """);
}
