using System.Text.Json;
using SciTS.Databases.InfluxDb;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Tests;

/// <summary>
/// InfluxDB 2.x and 3 as their documentation describes them, and failures that the test server cannot be made to give.
/// </summary>
public sealed class InfluxStandInTests
{
    private const string NoRows = """{"results":[{"statement_id":0}]}""";
    private const string OneMeasurement = """{"results":[{"series":[{"columns":["name"],"values":[["sensor_data"]]}]}]}""";
    private const string OneBucket = """{"buckets":[{"id":"b1","name":"db"}]}""";
    private const string ManifestLine = "sensor_data scits_manifest=\"{}\" 0\n";

    [Theory]
    [InlineData(400, """{"error":"partial write: max-values-per-tag limit exceeded (100000/100000)"}""",
        DatabaseFault.Setup, "max-values-per-tag = 0")]
    [InlineData(400, """{"error":"partial write: points beyond retention policy dropped=1"}""",
        DatabaseFault.Setup, "infinite retention")]
    [InlineData(422, """{"code":"unprocessable entity","message":"field type conflict"}""",
        DatabaseFault.Refused, "reported: field type conflict.")]
    [InlineData(404, """{"error":"database not found: \"db\""}""", DatabaseFault.Setup, "database not found")]
    [InlineData(413, "", DatabaseFault.Setup, "smaller batches")]
    [InlineData(500, """{"error":"timeout"}""", DatabaseFault.Unavailable, "timeout")]
    [InlineData(503, "", DatabaseFault.Unavailable, "HTTP 503")]
    public async Task A_refused_write_is_explained_and_not_sent_again(int status, string body, DatabaseFault fault, string words)
    {
        using HttpStandIn server = Serve("1.8.10", ("POST /write", new Reply(status, body)));

        await AssertFailsAsync(fault, words, Resolve(server).WriteAsync([(T0, 1, 1)]));

        Assert.Equal(["POST /write?db=db&precision=u"], Changes(server).Select(request => request.Line));
    }

    [Theory]
    [InlineData(
        NoRows + """{"results":[{"error":"query-timeout limit exceeded"}]}""", DatabaseFault.Unavailable, "query-timeout")]
    [InlineData("""{"error":"no such function"}""", DatabaseFault.Refused, "no such function")]
    [InlineData("""{"results":[{"series":[{"values":[[1,2]],"partial":true}]}]}""", DatabaseFault.Setup, "only a part")]
    [InlineData("""{"results":[{"series":[{"values":[[1,2]]}],"partial":true}]}""", DatabaseFault.Setup, "only a part")]
    [InlineData("""{"results":[{"series":[{"values":[[1,""", DatabaseFault.Unavailable, "cut off")]
    [InlineData("""{"results":[{"series":[{"values":[[1,"text"]]}]}]}""", DatabaseFault.Unavailable, "unreadable")]
    [InlineData("", DatabaseFault.Unavailable, "broke")]
    public async Task A_bad_answer_inside_a_200_is_a_failure(string body, DatabaseFault fault, string words)
    {
        using HttpStandIn server = Serve("1.8.10", ("POST /query", new Reply(200, body)));

        await AssertFailsAsync(fault, words, Resolve(server).AskAsync(new RawQuery(AllTime, [1])));
    }

    [Theory]
    [InlineData("1.2.4", "?token=t", "too old")]
    [InlineData("v2.1.1", "?org=o&token=t", "too old")]
    [InlineData("dev", "", "use InfluxDB 1.x, 2.x or 3")]
    [InlineData("v2.7.1", "?token=t", "?org=NAME&token=TOKEN")]
    public async Task A_version_that_will_not_work_is_refused_at_once(string version, string options, string words)
    {
        using HttpStandIn server = Serve(version);

        await AssertFailsAsync(DatabaseFault.Setup, words, Resolve(server, options).InspectAsync(default));
    }

    [Fact]
    public async Task Version_2_gets_a_bucket_that_keeps_its_data()
    {
        using HttpStandIn server = Serve(
            "v2.7.1",
            ("GET /api/v2/buckets?org=my org&", new Reply(200, """{"buckets":[{"id":"b0","name":"_tasks"}]}""")),
            ("GET /api/v2/orgs?org=my org", new Reply(200, """{"orgs":[{"id":"o1"}]}""")));

        await Resolve(server).Table.CreateAsync(SortOrder.SensorTime, "{}", default);

        Assert.Equal(
            [
                new("POST /api/v2/buckets", "Token t==", """{"orgID":"o1","name":"db","retentionRules":[]}"""),
                new("POST /api/v2/write?org=my org&bucket=db&precision=us", "Token t==", ManifestLine),
            ],
            Changes(server));
    }

    [Fact]
    public async Task Version_2_tells_its_size_in_its_metrics_and_may_hide_its_settings()
    {
        const string Metrics = """
            storage_cache_inuse_bytes{bucket="other",id="1"} 99
            storage_cache_inuse_bytes{bucket="b1",id="2"} 0
            storage_tsm_files_disk_bytes{bucket="b1",id="2"} 1.5e+06
            storage_tsm_files_disk_bytes{bucket="b1",id="3"} 7
            """;
        using HttpStandIn server = Serve(
            "v2.7.1",
            ("GET /api/v2/buckets", new Reply(200, OneBucket)),
            ("GET /metrics", new Reply(200, Metrics)),
            ("GET /api/v2/config", new Reply(401)));

        Assert.Equal(new DiskUsage(1_500_007, Settled: true), await Resolve(server).Table.SettleAsync(Patience, default));
        Assert.Empty((await Resolve(server).InspectAsync(default)).Settings);
    }

    [Fact]
    public async Task Version_3_gets_a_database()
    {
        using HttpStandIn server = Serve(
            "3.4.0", ("GET /api/v3/configure/database", new Reply(200, """[{"iox::database":"_internal"}]""")));

        await Resolve(server).Table.CreateAsync(SortOrder.SensorTime, "{}", default);

        Assert.Equal(
            [
                new("POST /api/v3/configure/database", "Token t==", """{"db":"db"}"""),
                new("POST /api/v3/write_lp?db=db&precision=microsecond&accept_partial=false", "Token t==", ManifestLine),
            ],
            Changes(server));
    }

    [Fact]
    public async Task Version_3_drops_a_table_and_does_not_wait_for_files_that_will_not_come()
    {
        using HttpStandIn server = Serve(
            "3.4.0",
            ("GET /api/v3/configure/database", new Reply(200, """[{"iox::database":"db"}]""")),
            ("GET /api/v3/query_sql", new Reply(200, "[]")),
            ("POST /query", new Reply(200, OneMeasurement)));

        DiskUsage usage = await Resolve(server).Table.SettleAsync(TimeSpan.MaxValue, default).WaitAsync(Patience);
        await Resolve(server).Table.DropAsync(default);

        Assert.Equal(new DiskUsage(Bytes: null, Settled: false), usage);
        Assert.Equal("DELETE /api/v3/configure/table?db=db&table=sensor_data&hard_delete_at=now", Changes(server).Last().Line);
    }

    /// <summary>VictoriaMetrics is an independent reader of the 2.x write API. It keeps milliseconds.</summary>
    [Fact]
    public async Task VictoriaMetrics_understands_a_version_2_write()
    {
        var peer = new Uri(Environment.GetEnvironmentVariable("SCITS_VICTORIAMETRICS_URL")
            ?? throw new InvalidOperationException(
                "SCITS_VICTORIAMETRICS_URL is not set. Run: deploy/servers up victoriametrics"));
        long sensor = Micros.Now;
        using SampleBatch batch = BatchOf([(T0 + 1000, sensor, 2147483647), (T0 + 2000, sensor, -0.25)]);
        using var http = new InfluxHttp(
            ServerUrlParser.Resolve(InfluxAdapter.Scheme, $"influxdb://{peer.Authority}/db?org=o&token=t"));
        using var session = new InfluxSession(http, "2.7.1");

        await session.WriteAsync(new LineEncoder(SampleTable.Benchmark).Encode(batch), default);

        using var patience = new CancellationTokenSource(Patience);
        string export = InfluxHttp.PathOf("api/v1/export", ("match[]", $"sensor_data_value{{sensor_id=\"{sensor}\"}}"));
        string stored;
        while ((stored = await http.GetAsync(export, text => text, patience.Token)) == "")
        {
            await http.SendAsync(HttpMethod.Get, "internal/force_flush", content: null, patience.Token);
            await Task.Delay(100, patience.Token);
        }

        JsonElement series = JsonSerializer.Deserialize<JsonElement>(stored);
        Assert.Equal(
            "[2147483647,-0.25] [1640995200001,1640995200002]",
            $"{series.GetProperty("values")} {series.GetProperty("timestamps")}");
    }

    /// <summary>Any other request gets a 204.</summary>
    private static HttpStandIn Serve(string version, params (string Start, Reply Reply)[] routes) => new(request =>
        Array.Find(routes, route => request.Line.StartsWith(route.Start, StringComparison.Ordinal)).Reply
            ?? new Reply(204, Header: $"X-Influxdb-Version: {version}"));

    private static IEnumerable<Request> Changes(HttpStandIn server) =>
        server.Requests.Where(request => !request.Line.StartsWith("GET", StringComparison.Ordinal));

    private static IBenchmarkDatabase Resolve(HttpStandIn server, string options = "?org=my%20org&token=t==") =>
        TestDatabases.Resolve($"influxdb://127.0.0.1:{server.Port}/db{options}");
}
