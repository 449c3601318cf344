using Npgsql;
using SciTS.Databases.Monitoring;
using SciTS.Databases.PostgresDialect;
using static Npgsql.PostgresErrorCodes;

namespace SciTS.Databases.Postgres;

internal sealed class PostgresMonitoringWriter(PostgresConnection connection, PostgresDialectSchema schema)
    : PostgresDialectMonitoringWriter(connection, schema)
{
    /// <summary>A transaction locks each chunk that it touches, and a server has room for only a few thousand locks.</summary>
    private const int MostWeeks = 64;

    private readonly TimePartitions partitions = new(connection, schema);

    protected override async Task StoreAsync(DeliveryRows rows, CancellationToken cancel)
    {
        await partitions.AddMissingAsync(rows, cancel);
        await base.StoreAsync(rows, cancel);
    }

    protected override Task AppendAsync(SampleBatch samples, CancellationToken cancel) =>
        connection.CopyAsync(SampleTable.Monitoring, samples, cancel);

    protected override int EndOfTransaction(DeliveryRows rows, int first)
    {
        HashSet<long> weeks = [];
        int end = first;
        while (end < rows.Count && weeks.Count < MostWeeks)
        {
            weeks.Add(rows.TimeAt(end) / (7 * Micros.Day));
            end++;
        }

        return end;
    }

    protected override async Task RemoveAsync(TimeRange range, CancellationToken cancel)
    {
        foreach (string table in MonitoringTables.Timed)
        {
            await partitions.DropAsync(table, range, cancel);
        }
    }

    protected override string ConstraintsQuery(string table) => $"""
        SELECT pg_get_constraintdef(oid), CASE contype WHEN 'c' THEN pg_get_expr(conbin, conrelid) ELSE (
            SELECT format(
                'EXISTS (SELECT FROM %s AS scits_other WHERE %s)', confrelid::regclass,
                string_agg(format('scits_other.%I = {table}.%I', theirs.attname, ours.attname), ' AND '))
            FROM unnest(conkey, confkey) AS pair (own, other)
            JOIN pg_attribute AS ours ON (ours.attrelid, ours.attnum) = (conrelid, own)
            JOIN pg_attribute AS theirs ON (theirs.attrelid, theirs.attnum) = (confrelid, other)) END
        FROM pg_constraint WHERE conrelid = '{table}'::regclass AND contype IN ('c', 'f') AND conparentid = 0
        """;

    protected override bool BlamesRow(DatabaseException error) =>
        error.InnerException is PostgresException cause && IsAboutRow(cause);

    private static bool IsAboutRow(PostgresException cause) => cause.SqlState switch
    {
        // Without a constraint's name, it means that the row's partition has just been dropped.
        CheckViolation => cause.ConstraintName is not null,
        UniqueViolation or ForeignKeyViolation or ExclusionViolation =>
            cause.SchemaName is not ("pg_catalog" or "_timescaledb_catalog"),
        ProgramLimitExceeded => cause.MessageText.StartsWith("index row", StringComparison.Ordinal),

        // These come of a column whose type was changed, and would strike every row.
        BadCopyFileFormat or InvalidBinaryRepresentation => false,
        var state => state.StartsWith("22", StringComparison.Ordinal),
    };
}
