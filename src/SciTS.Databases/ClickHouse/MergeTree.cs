using System.Text.RegularExpressions;
using SciTS.Databases.Shared;
using static SciTS.Databases.ClickHouse.ClickHouseSql;

namespace SciTS.Databases.ClickHouse;

/// <summary>The table that holds the rows on one server: sensor_data itself, or a shard of it.</summary>
internal sealed partial class MergeTree(ClickHouseSession session, string name)
{
    private static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(100);

    private readonly string table = TableIn(session.Url, name);

    /// <summary>With these at 1, an acknowledged insert survives a power cut.</summary>
    public static string[] SyncSettings { get; } = ["fsync_after_insert", "fsync_part_directory"];

    /// <summary>Those of a table with one value per row.</summary>
    public static string Columns { get; } = ColumnsOf(SampleTable.Benchmark);

    private static string Syncing => string.Join(", ", SyncSettings.Select(setting => $"{setting} = 1"));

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

    public static bool IsInFamily(string? engine) => engine?.EndsWith("MergeTree", StringComparison.Ordinal) == true;

    /// <summary>Another engine may store nothing, or write to a table that is not SciTS's.</summary>
    public static void RequireEngine(Variant variant)
    {
        if (variant.Schema is [string creation, ..] && !IsInFamily(Engine().Match(creation).Groups["name"].Value))
        {
            throw new BadInputException("A ClickHouse variant's table needs ENGINE = MergeTree, or an engine of that family.");
        }

        if (variant.Schema.Any(PathInKeeper().IsMatch))
        {
            throw new BadInputException(
                "With a path in Keeper, a variant's table could become a replica of another table. Remove the path.");
        }
    }

    /// <summary>The first statement also sets the comment, so the table can be dropped if a later one fails.</summary>
    public async Task CreateAsync(Variant variant, bool synced, string comment, CancellationToken cancel)
    {
        await session.CreateTableAsync(name, variant.TableDefinition(), comment, mayExist: false, cancel);
        foreach (string statement in variant.Schema.Skip(1))
        {
            await session.ExecuteAsync(QueryText.NameTable(statement, table), cancel);
        }

        if (synced)
        {
            await session.ExecuteAsync($"ALTER TABLE {table} MODIFY SETTING {Syncing}", cancel);
        }
    }

    public Task CreateAsync(string columns, SortOrder order, bool synced, string comment, CancellationToken cancel)
    {
        string settings = synced ? $"SETTINGS {Syncing}" : "";
        string definition = $"""
            {columns}
            ENGINE = MergeTree
            PARTITION BY toYYYYMMDD(time)
            ORDER BY ({(order == SortOrder.SensorTime ? "sensor_id, time" : "time, sensor_id")})
            {settings}
            """;
        return session.CreateTableAsync(name, definition, comment, mayExist: false, cancel);
    }

    public Task<string> DescribeAsync(CancellationToken cancel) => session.DescribeTableAsync(name, cancel);

    /// <summary>The name and the type of each.</summary>
    public Task<List<string[]>> ListColumnsAsync(CancellationToken cancel) => session.QueryAsync(
        $"SELECT name, type FROM system.columns WHERE database = {Literal(session.Url.Database)} AND table = '{name}'", cancel);

    public Task MergeAsync(CancellationToken cancel) =>
        session.ExecuteAsync($"OPTIMIZE TABLE {table} FINAL SETTINGS optimize_skip_merged_partitions = 1", cancel);

    /// <summary>They would stay for eight minutes, and a restarted server would load them all during a cold query.</summary>
    public async Task DeleteReplacedPartsAsync(CancellationToken cancel)
    {
        await session.ExecuteAsync($"ALTER TABLE {table} MODIFY SETTING old_parts_lifetime = 0", cancel);
        bool mayWakeCleaner = true;

        // Only a query that names _state also sees the parts that are being deleted.
        while (await SumPartsAsync("1", "_state != 'Active'", cancel) > 0)
        {
            // Without the right to wake it, the cleaner comes by itself within five minutes.
            mayWakeCleaner = mayWakeCleaner && await WakeCleanerAsync().OrWithoutRights(false);
            await Task.Delay(PollInterval, cancel);
        }

        async Task<bool> WakeCleanerAsync()
        {
            await session.ExecuteAsync($"SYSTEM START CLEANUP {table}", cancel);
            return true;
        }
    }

    public Task<long> MeasureAsync(CancellationToken cancel) => SumPartsAsync("bytes_on_disk", "active", cancel);

    public Task DropAsync(CancellationToken cancel) => session.DropTableAsync(name, cancel);

    private async Task<long> SumPartsAsync(string column, string condition, CancellationToken cancel)
    {
        string query = $"""
            SELECT sum({column}) FROM system.parts
            WHERE {condition} AND database = {Literal(session.Url.Database)} AND table = '{name}'
            """;
        return TextRows.ToInt64((await session.QueryAsync(query, cancel))[0][0]);
    }

    [GeneratedRegex(@"\bENGINE\s*=?\s*(?<name>\w+)", RegexOptions.IgnoreCase)]
    private static partial Regex Engine();

    [GeneratedRegex(@"\bReplicated\w*MergeTree\s*\(\s*'")]
    private static partial Regex PathInKeeper();
}
