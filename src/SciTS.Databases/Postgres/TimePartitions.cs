using SciTS.Databases.Ado;
using SciTS.Databases.Monitoring;
using SciTS.Databases.PostgresDialect;
using SciTS.Databases.Shared;

namespace SciTS.Databases.Postgres;

/// <summary>
/// The pieces of samples and events: months such as samples_202201, or a hypertable's chunks. The table itself says
/// which, so a postgres:// and a timescale:// URL can share one.
/// </summary>
internal sealed class TimePartitions(AdoConnection connection, PostgresDialectSchema schema)
{
    /// <summary>Nothing is remembered between calls, since retention may drop a month at any time.</summary>
    public async Task AddMissingAsync(DeliveryRows rows, CancellationToken cancel)
    {
        string table = rows.Table;
        if (await ListAsync(table, cancel) is not { } present)
        {
            return;
        }

        foreach (Month month in rows.LatestRowByMonth().Keys.Where(month => !present.Contains(NameOf(table, month))))
        {
            string name = NameOf(table, month);
            await connection.ExecuteAsync(schema.BeginAlone, cancel);
            if (await ListAsync(table, cancel) is { } latest && !latest.Contains(name))
            {
                // Unlike PARTITION OF, attaching does not wait for running queries.
                await connection.ExecuteAsync(
                    $"""
                    CREATE TABLE {name} (LIKE {table} INCLUDING CONSTRAINTS INCLUDING DEFAULTS INCLUDING GENERATED);
                    ALTER TABLE {table} ATTACH PARTITION {name}
                        FOR VALUES FROM ('{Micros.ToIso(month.Start)}') TO ('{Micros.ToIso(month.End)}')
                    """,
                    cancel);
            }

            await connection.ExecuteAsync("COMMIT", cancel);
        }
    }

    /// <summary>The start of the month or the chunk that holds this time.</summary>
    public async Task<long> FindStartAsync(long time, CancellationToken cancel)
    {
        if (await ListAsync(MonitoringTables.Samples, cancel) is not null)
        {
            return Month.Of(time).Start;
        }

        string moment = PostgresQueries.Plain.Time(time);
        string start = await connection.ScalarAsync(
            $"""
            SELECT (extract(epoch FROM least(min(range_start), {moment})) * 1000000)::bigint FROM timescaledb_information.chunks
            WHERE to_regclass(format('%I.%I', hypertable_schema, hypertable_name)) IN ('samples'::regclass, 'events'::regclass)
              AND range_end > {moment}
            """,
            cancel);
        return Math.Max(0, TextRows.ToInt64(start));
    }

    /// <summary>Drops the pieces that lie wholly in the range.</summary>
    public async Task DropAsync(string table, TimeRange range, CancellationToken cancel)
    {
        string first = NameOf(table, Month.FirstFrom(range.From));
        string end = NameOf(table, Month.Of(range.To));
        string newerThan = range.From == 0 ? "" : $", newer_than => {PostgresQueries.Plain.Time(range.From)}";
        HashSet<string>? months = await ListAsync(table, cancel);
        IEnumerable<string> drops = months is not null
            ? months.Where(name => string.CompareOrdinal(name, first) >= 0 && string.CompareOrdinal(name, end) < 0)
                .Select(name => $"DROP TABLE IF EXISTS {name}")
            : [$"SELECT drop_chunks('{table}', older_than => {PostgresQueries.Plain.Time(range.To)}{newerThan})"];
        foreach (string drop in drops)
        {
            // While a drop waits for a long query, every write waits behind it.
            await connection.ExecuteAsync($"{schema.BeginAlone}; SET LOCAL lock_timeout = '5s'; {drop}; COMMIT", cancel);
        }
    }

    private static string NameOf(string table, Month month) => $"{table}_{month.Name}";

    /// <returns>Null for a hypertable.</returns>
    private async Task<HashSet<string>?> ListAsync(string table, CancellationToken cancel)
    {
        List<string[]> months = await connection.QueryAsync(
            $$"""
            SELECT array_to_string(ARRAY(
                SELECT relname FROM pg_inherits JOIN pg_class AS child ON child.oid = inhrelid
                WHERE inhparent = parent.oid AND relname ~ '^{{table}}_[0-9]{6}$'), ' ')
            FROM pg_class AS parent WHERE oid = '{{table}}'::regclass AND relkind = 'p'
            """,
            cancel);
        return months is [[var names]] ? [.. names.Split(' ', StringSplitOptions.RemoveEmptyEntries)] : null;
    }
}
