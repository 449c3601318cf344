using SciTS.Databases.Postgres;
using SciTS.Databases.Timescale;
using SciTS.Databases.Urls;

namespace SciTS.Testing;

internal sealed class ScratchPostgres(UrlScheme scheme, string database)
    : ScratchServer(Find(scheme, scheme.Kind.Name), database)
{
    public override string TlsRefusal => "N";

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

    public override async Task AgreeToTlsAsync(Stream client)
    {
        await client.ReadExactlyAsync(new byte[8]);
        await client.WriteAsync("S"u8.ToArray());
    }

    private protected override async Task MakeAsync()
    {
        await ExecuteAsync(Configured, $"CREATE DATABASE {QuotedName} TEMPLATE template0 ENCODING 'UTF8'");
        if (Address.Scheme == TimescaleAdapter.Scheme)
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
