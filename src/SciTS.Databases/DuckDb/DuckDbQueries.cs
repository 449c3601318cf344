using SciTS.Databases.PostgresDialect;

namespace SciTS.Databases.DuckDb;

internal sealed class DuckDbQueries : PostgresDialectQueries
{
    public static DuckDbQueries Instance { get; } = new();

    public override string Bucket(long interval) => $"time_bucket({Interval(interval)}, time, TIMESTAMP '1970-01-01')";

    protected override string Timestamp(string utc) => $"TIMESTAMP '{utc}'";
}
