using SciTS.Databases;
using SciTS.Databases.Postgres;
using SciTS.Databases.Timescale;

namespace SciTS.Testing;

internal sealed class ScratchPostgres(string name, string database)
    : ScratchServer(Find(name == "timescale" ? TimescaleDatabase.Kind : PostgresDatabase.Kind, name), database)
{
    private string QuotedName => $"\"{Address.Database.Replace("\"", "\"\"", StringComparison.Ordinal)}\"";

    public override Task ExecuteAsync(string nativeStatement) => ExecuteAsync(Address, nativeStatement);

    public override Task AddForeignTableAsync() => ExecuteAsync(ScratchSql.AddForeignTable);

    public override async Task<long> CountRowsAsync()
    {
        await using PostgresConnection connection = await PostgresConnection.OpenAsync(new PostgresServer(Address), default);
        return await ScratchSql.CountRowsAsync(connection);
    }

    public override Task ChangeValueAsync(long time, long sensor, double value) =>
        ExecuteAsync(ScratchSql.ChangeValue(time, sensor, value));

    public override Task RefuseSamplesAsync(double value) =>
        ExecuteAsync($"ALTER TABLE samples ADD {ScratchSql.Refusing(value)}");

    private protected override async Task MakeAsync()
    {
        await ExecuteAsync(Configured, $"CREATE DATABASE {QuotedName} TEMPLATE template0 ENCODING 'UTF8'");
        if (Address.Kind == TimescaleDatabase.Kind)
        {
            await ExecuteAsync("CREATE EXTENSION timescaledb");
        }
    }

    private protected override Task DropAsync() => ExecuteAsync(Configured, $"DROP DATABASE {QuotedName} WITH (FORCE)");

    private static async Task ExecuteAsync(ServerUrl url, string sql)
    {
        await using PostgresConnection connection = await PostgresConnection.OpenAsync(new PostgresServer(url), default);
        await connection.ExecuteAsync(sql, default);
    }
}
