using SciTS.Databases.Ado;
using SciTS.Databases.Monitoring;

namespace SciTS.Databases.PostgresDialect;

/// <summary>The monitoring tables in a database with transactional DDL. Each one's comment is its mark.</summary>
internal abstract class PostgresDialectSchema(AdoConnection connection, string server)
{
    private static readonly string[] All = [MonitoringTables.Cursors, .. MonitoringTables.Public];

    /// <summary>The type of the column <c>time</c>.</summary>
    public abstract string TimeType { get; }

    /// <summary>Starts a transaction whose commit is durable.</summary>
    public virtual string Begin => "BEGIN";

    /// <summary>Starts a transaction that no other gateway's DDL runs beside.</summary>
    public virtual string BeginAlone => Begin;

    /// <summary>Gives the name and comment of everything that a table's name can mean.</summary>
    protected abstract string CommentsQuery { get; }

    public async Task RequireAsync(CancellationToken cancel)
    {
        string[] missing = await FindMissingAsync(All, cancel);
        if (missing.Intersect(MonitoringTables.Public).FirstOrDefault() is { } table)
        {
            throw MonitoringTables.Missing(server, table);
        }
    }

    public async Task CreateMissingAsync(CancellationToken cancel)
    {
        if (await FindMissingAsync(All, cancel) is [])
        {
            return;
        }

        await connection.ExecuteAsync(BeginAlone, cancel);
        foreach (string table in await FindMissingAsync(All, cancel))
        {
            string definition = await DefineAsync(table, cancel);

            // A cursor that outlived its table would skip rows that the new one lacks.
            await connection.ExecuteAsync(
                $"""
                {definition};
                COMMENT ON TABLE {table} IS '{MonitoringTables.Mark}';
                DELETE FROM {MonitoringTables.Cursors} WHERE target = '{table}'
                """,
                cancel);
        }

        await connection.ExecuteAsync("COMMIT", cancel);
    }

    /// <summary>For a table that only some installations have. One of that name that is not SciTS's is refused.</summary>
    public async Task<bool> HasOwnAsync(string table, CancellationToken cancel) => await FindMissingAsync([table], cancel) is [];

    /// <summary>Makes such a table if it is missing.</summary>
    /// <param name="layout">Further statements, each with its semicolon, which do no harm if they are run twice.</param>
    public async Task CreateOwnAsync(string table, string columns, CancellationToken cancel, string layout = "")
    {
        if (!await HasOwnAsync(table, cancel))
        {
            await connection.ExecuteAsync(
                $"""
                {BeginAlone};
                CREATE TABLE IF NOT EXISTS {table} ({columns});
                {layout}
                COMMENT ON TABLE {table} IS '{MonitoringTables.Mark}';
                COMMIT
                """,
                cancel);
        }
    }

    protected virtual Task<string> DefineAsync(string table, CancellationToken cancel) => Task.FromResult(CreateTable(table));

    protected string CreateTable(string table) => $"CREATE TABLE {table} ({ColumnsOf(table)})";

    private string ColumnsOf(string table) => table switch
    {
        MonitoringTables.Samples => $"time {TimeType} NOT NULL, sensor_id bigint NOT NULL, value double precision NOT NULL",
        MonitoringTables.Events =>
            $"time {TimeType} NOT NULL, sensor_id bigint NOT NULL, "
            + "kind text NOT NULL, status bigint NOT NULL, text text NOT NULL",
        MonitoringTables.Sensors =>
            "sensor_id bigint PRIMARY KEY, name text NOT NULL, source text NOT NULL, node text NOT NULL, unit text NOT NULL",
        _ => "target text, stream text, next_row bigint NOT NULL, PRIMARY KEY (target, stream)",
    };

    public async Task<string[]> FindMissingAsync(string[] names, CancellationToken cancel)
    {
        List<string[]> found = await connection.QueryAsync(
            $"SELECT * FROM ({CommentsQuery}) AS found (name, mark) WHERE name IN ('{string.Join("', '", names)}') ORDER BY name",
            cancel);
        found.ForEach(table => MonitoringTables.CheckMark(server, table[0], table[1]));
        return [.. names.Except(found.Select(table => table[0]))];
    }
}
