using SciTS.Databases.Ado;

namespace SciTS.Databases.PostgresDialect;

/// <summary>Makes the benchmark's table and its COMMENT ON in one transaction.</summary>
internal abstract class PostgresDialectTable(SampleTable table) : AdoTable(table)
{
    protected sealed override async Task<string> CreationAsync(
        AdoConnection connection, SortOrder order, string comment, CancellationToken cancel)
    {
        string definition = await DefinitionAsync(connection, order, cancel);
        return $"BEGIN; {definition}; {Commenting(comment)}; COMMIT";
    }

    protected sealed override string Commenting(string comment) => $"COMMENT ON TABLE {Name} IS {Literal(comment)}";

    /// <summary>The statements that make the table.</summary>
    protected abstract Task<string> DefinitionAsync(AdoConnection connection, SortOrder order, CancellationToken cancel);

    protected virtual string Literal(string text) => $"'{text.Replace("'", "''", StringComparison.Ordinal)}'";
}
