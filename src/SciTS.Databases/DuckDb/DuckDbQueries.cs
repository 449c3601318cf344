using SciTS.Databases.Sql;

namespace SciTS.Databases.DuckDb;

internal sealed class DuckDbQueries : SqlQueries
{
    public static DuckDbQueries Instance { get; } = new();

    public override string Bucket(long interval) => $"time_bucket({Interval(interval)}, time, TIMESTAMP '1970-01-01')";

    protected override string Timestamp(string utc) => $"TIMESTAMP '{utc}'";
}
