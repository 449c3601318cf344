namespace SciTS.Databases.Tests;

/// <summary>InfluxDB 2.x and 3 as their documentation describes them, and limits that the test server has lifted.</summary>
[Trait("Suite", "Fast")]
public sealed class InfluxMonitoringStandInTests
{
    private static readonly DeliveryKey Key = new("s", 7, 8);
    private static readonly SensorEvent[] OneEvent = [new(T0, 1, EventKinds.Conflict, 2, "x")];

    [Theory]
    [InlineData("2.7.1", "POST /api/v2/write?org=o&bucket=db&precision=ns")]
    [InlineData("3.10.1", "POST /api/v3/write_lp?db=db&precision=nanosecond&accept_partial=false")]
    public async Task Events_go_in_nanoseconds(string version, string line)
    {
        using HttpStandIn server = Serve(version);
        await using IMonitoringWriter writer = await OpenAsync(server);

        await writer.WriteAsync(Key, OneEvent, default);

        Assert.Equal(
            new Request(line, "Token t", "events,kind=conflict,lap=0,sensor_id=1 status=2i,text=\"x\" 1640995200000000007\n"),
            server.Requests.Last());
    }

    [Fact]
    public async Task The_largest_deliveries_go_in_bodies_that_every_version_takes()
    {
        using HttpStandIn server = Serve("3.10.1");
        await using IMonitoringWriter writer = await OpenAsync(server);
        using SampleBatch longest = BatchOf(Ids(0, 250_000).Select(_ => (Micros.MaxTime, SensorInfo.MaxId, double.MinValue)));
        server.Requests.Clear();

        await writer.WriteAsync(Key, longest, default);
        await writer.WriteAsync(Key, [.. Enumerable.Repeat(OneEvent[0] with { Text = new string('"', 64_000) }, 125)], default);

        Assert.InRange(server.Requests.Max(request => request.Body.Length), 1, 10_000_000);
        Assert.Equal(250_125, server.Requests.Sum(request => request.Body.AsSpan().Count('\n')));
    }

    [Theory]
    [InlineData(
        400, """{"error":"partial write: max-series-per-database limit exceeded"}""",
        DatabaseFault.Setup, "no more sensors")]
    [InlineData(422, """{"error":"would exceed number of tables limit"}""", DatabaseFault.Setup, "tables limit")]
    [InlineData(500, """{"error":"no space left on device"}""", DatabaseFault.Unavailable, "no space")]
    [InlineData(422, """{"message":"dropped 1 points outside retention policy"}""", DatabaseFault.Refused, "retention")]
    [InlineData(
        400, """{"error":"failed","data":{"error_message":"invalid column type"}}""",
        DatabaseFault.Refused, "column type")]
    public async Task Only_an_error_about_a_point_is_a_refusal(int status, string body, DatabaseFault fault, string words)
    {
        using HttpStandIn server = Serve("3.10.1", toEvents: new Reply(status, body));
        await using IMonitoringWriter writer = await OpenAsync(server);

        await AssertFailsAsync(fault, words, writer.WriteAsync(Key, OneEvent, default));
    }

    [Fact]
    public async Task Version_3_says_that_it_cannot_expire_rows()
    {
        using HttpStandIn server = Serve("3.10.1");
        await using IMonitoringWriter writer = await OpenAsync(server);

        await AssertFailsAsync(DatabaseFault.Setup, "retention period", writer.ExpireAsync(new TimeRange(0, T0), default));
    }

    private static HttpStandIn Serve(string version, Reply? toEvents = null) => new(request => request.Line.Split('?')[0] switch
    {
        "GET /api/v2/buckets" => new Reply(200, """{"buckets":[{"id":"b1","name":"db"}]}"""),
        "GET /api/v3/configure/database" => new Reply(200, """[{"iox::database":"db"}]"""),
        "POST /query" => new Reply(200, """{"results":[{"statement_id":0}]}"""),
        _ when toEvents is not null && request.Body.StartsWith("events", StringComparison.Ordinal) => toEvents,
        _ => new Reply(204, Header: $"X-Influxdb-Version: {version}"),
    });

    private static Task<IMonitoringWriter> OpenAsync(HttpStandIn server) =>
        TestDatabases.ResolveMonitoring($"influxdb://127.0.0.1:{server.Port}/db?org=o&token=t")
            .OpenMonitoringWriterAsync(default);
}
