using SciTS.Databases.Shared;
using static SciTS.Databases.ClickHouse.ClickHouseSql;

namespace SciTS.Databases.ClickHouse;

/// <summary>The table that holds the rows on one server: sensor_data itself, or a shard of it.</summary>
internal sealed class MergeTree(ClickHouseSession session, string name)
{
    private readonly string table = TableIn(session.Url, name);

    /// <summary>Those of a table with one value per row.</summary>
    public static string Columns { get; } = ColumnsOf(SampleTable.Benchmark);

    /// <summary>Sorted times and ids shrink to almost nothing as differences. Gorilla would make noisy values larger.</summary>
    public static string ColumnsOf(SampleTable table) => table.Layout switch
    {
        TableLayout.OriginalV1 => "(time DateTime64(9), sensor_id Int32, value Float32)",
        TableLayout.OriginalV2 => $"(time DateTime64(9), sensor_id Int32, {table.EachValue(column => $"{column} Float64")})",
        _ => $"""
            (
                time DateTime64(6, 'UTC') CODEC(Delta, ZSTD(1)),
                sensor_id Int64 CODEC(Delta, ZSTD(1)),
                {table.EachValue(column => $"{column} Float64 CODEC(ZSTD(1))")}
            )
            """,
    };

    public Task CreateAsync(string columns, SortOrder order, string comment, CancellationToken cancel)
    {
        string definition = $"""
            {columns}
            ENGINE = MergeTree
            PARTITION BY toYYYYMMDD(time)
            ORDER BY ({(order == SortOrder.SensorTime ? "sensor_id, time" : "time, sensor_id")})
            """;
        return session.CreateTableAsync(name, definition, comment, mayExist: false, cancel);
    }

    public Task<string> DescribeAsync(CancellationToken cancel) => session.DescribeTableAsync(name, cancel);

    public Task MergeAsync(CancellationToken cancel) =>
        session.ExecuteAsync($"OPTIMIZE TABLE {table} FINAL SETTINGS optimize_skip_merged_partitions = 1", cancel);

    public async Task<long> MeasureAsync(CancellationToken cancel)
    {
        List<string[]> size = await session.QueryAsync(
            $"""
            SELECT sum(bytes_on_disk) FROM system.parts
            WHERE active AND database = {Literal(session.Url.Database)} AND table = '{name}'
            """,
            cancel);
        return TextRows.ToInt64(size[0][0]);
    }

    public Task DropAsync(CancellationToken cancel) => session.DropTableAsync(name, cancel);
}
