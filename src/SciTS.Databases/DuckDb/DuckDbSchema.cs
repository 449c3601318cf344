using SciTS.Databases.Ado;
using SciTS.Databases.PostgresDialect;

namespace SciTS.Databases.DuckDb;

/// <summary>
/// No index on samples or events: rows arrive in time order, and DuckDB skips row groups by their range of times.
/// </summary>
internal sealed class DuckDbSchema(AdoConnection connection, DuckDbFile file)
    : PostgresDialectSchema(connection, $"The DuckDB file {file.Path}")
{
    public override string TimeType => "timestamp";

    protected override string CommentsQuery => $"""
        SELECT lower(table_name), comment FROM duckdb_tables() WHERE {DuckDbTable.Here}
        UNION ALL
        SELECT lower(view_name), NULL FROM duckdb_views() WHERE {DuckDbTable.Here}
        """;
}
