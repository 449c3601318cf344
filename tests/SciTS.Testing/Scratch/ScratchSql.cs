using SciTS.Databases.Ado;
using SciTS.Databases.Shared;
using static System.FormattableString;

namespace SciTS.Testing;

/// <summary>The statements that PostgreSQL and DuckDB share.</summary>
internal static class ScratchSql
{
    public const string AddForeignTable = """
        CREATE TABLE sensor_data (time timestamp, sensor_id bigint, value double precision);
        INSERT INTO sensor_data VALUES ('2020-01-01', 1, 42)
        """;

    public static async Task<long> CountRowsAsync(AdoConnection connection) =>
        TextRows.ToInt64(await connection.ScalarAsync("SELECT count(*) FROM sensor_data", default));

    public static string ChangeValue(long time, long sensor, double value) =>
        Invariant($"UPDATE sensor_data SET value = '{value:R}' WHERE sensor_id = {sensor} AND time = '{Micros.ToIso(time)}'");

    public static string RefusingBefore(TimeSpan age) =>
        $"CHECK (time > '{Micros.ToIso(Micros.FromUtc(DateTime.UtcNow - age))}')";

    public static string Refusing(double value) => Invariant($"CHECK (value <> '{value:R}'::double precision)");
}
