using static SciTS.Databases.ClickHouse.ClickHouseSql;

namespace SciTS.Databases.ClickHouse;

internal sealed record ListedTable(string Name, string Engine, string Comment);

/// <summary>Makes, finds and drops tables in the database of a session's URL.</summary>
internal static class ClickHouseDdl
{
    public static async Task<List<ListedTable>> FindTablesAsync(
        this ClickHouseSession session, string[] names, CancellationToken cancel)
    {
        List<string[]> tables = await session.QueryAsync(
            $"""
            SELECT name, engine, comment FROM system.tables
            WHERE database = {Literal(session.Url.Database)} AND name IN ({string.Join(", ", names.Select(Literal))})
            """,
            cancel);
        return tables.ConvertAll(row => new ListedTable(row[0], row[1], row[2]));
    }

    public static async Task CreateTableAsync(
        this ClickHouseSession session, string name, string definition, string comment, bool mayExist, CancellationToken cancel)
    {
        // Asked first, because IF NOT EXISTS needs the right to create a database even when it exists.
        string database = session.Url.Database;
        if (await session.QueryAsync($"SELECT name FROM system.databases WHERE name = {Literal(database)}", cancel) is [])
        {
            await session.ExecuteAsync($"CREATE DATABASE IF NOT EXISTS {Identifier(database)}", cancel);
        }

        string create = mayExist ? "CREATE TABLE IF NOT EXISTS" : "CREATE TABLE";
        await session.ExecuteAsync($"{create} {TableIn(session.Url, name)} {definition} COMMENT {Literal(comment)}", cancel);
    }

    /// <summary>The table's definition without its comment, which is no part of the schema.</summary>
    public static async Task<string> DescribeTableAsync(this ClickHouseSession session, string name, CancellationToken cancel)
    {
        List<string[]> definition = await session.QueryAsync($"SHOW CREATE TABLE {TableIn(session.Url, name)}", cancel);
        return definition[0][0].Split("\nCOMMENT '")[0] + ";";
    }

    /// <summary>Frees the disk before it returns, whatever the table's size.</summary>
    public static Task DropTableAsync(this ClickHouseSession session, string name, CancellationToken cancel) =>
        session.ExecuteAsync(
            $"DROP TABLE IF EXISTS {TableIn(session.Url, name)} SYNC SETTINGS max_table_size_to_drop = 0", cancel);
}
