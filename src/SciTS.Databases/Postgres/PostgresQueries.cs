using SciTS.Databases.PostgresDialect;

namespace SciTS.Databases.Postgres;

/// <param name="bucketFunction">date_bin, or TimescaleDB's time_bucket, which takes the same arguments.</param>
internal sealed class PostgresQueries(string bucketFunction) : PostgresDialectQueries
{
    public static PostgresQueries Plain { get; } = new("date_bin");

    public override string Bucket(long interval) => $"{bucketFunction}({Interval(interval)}, time, TIMESTAMPTZ 'epoch')";

    protected override string Timestamp(string utc) => $"TIMESTAMPTZ '{utc}+00'";
}
