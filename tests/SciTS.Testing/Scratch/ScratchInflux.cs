using System.Globalization;
using SciTS.Databases.InfluxDb;

namespace SciTS.Testing;

internal sealed class ScratchInflux(string database) : ScratchServer(Find(InfluxDatabase.Kind, "influxdb"), database)
{
    public override Task ExecuteAsync(string nativeStatement) =>
        WithSessionAsync(session => session.ExecuteAsync(nativeStatement, default));

    public override Task AddForeignTableAsync() => ChangeValueAsync(Micros.Day, sensor: 1, value: 42);

    public override async Task<long> CountRowsAsync()
    {
        using InfluxSession session = await InfluxSession.OpenAsync(Address, default);
        return (await session.QueryAsync("SELECT count(value) FROM sensor_data", default))
            .Sum(row => long.Parse(row["count"], CultureInfo.InvariantCulture));
    }

    public override async Task ChangeValueAsync(long time, long sensor, double value)
    {
        using var batch = new SampleBatch(1);
        batch.Add(time, sensor, value);
        await WithSessionAsync(session => session.WriteAsync(new LineEncoder(SampleTable.Benchmark).Encode(batch), default));
    }

    private protected override Task MakeAsync() => WithSessionAsync(session => session.Generation.CreateDatabaseAsync(default));

    /// <summary>The adapter never drops a database, so each generation's way is spelled out here.</summary>
    private protected override Task DropAsync() => WithSessionAsync(async session =>
    {
        using var http = new InfluxHttp(Address);
        await (session.Generation switch
        {
            Influx2 buckets =>
                http.SendAsync(HttpMethod.Delete, $"api/v2/buckets/{await buckets.FindBucketIdAsync(default)}", null, default),
            Influx3 => http.SendAsync(
                HttpMethod.Delete, InfluxHttp.PathOf("api/v3/configure/database", ("db", Address.Database)), null, default),
            _ => session.ExecuteAsync($"DROP DATABASE {InfluxQl.Quote(Address.Database)}", default),
        });
    });

    private async Task WithSessionAsync(Func<InfluxSession, Task> work)
    {
        using InfluxSession session = await InfluxSession.OpenAsync(Address, default);
        await work(session);
    }
}
