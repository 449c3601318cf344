namespace SciTS.Databases.Tests;

/// <summary>Answers that the test servers cannot be made to give.</summary>
[Trait("Suite", "Fast")]
public sealed class ClickHouseStandInTests
{
    private const string Mark = "X-ClickHouse-Summary: {}";
    private const string TooManyParts =
        "Code: 252. DB::Exception: Too many parts (3000). (TOO_MANY_PARTS) (version 24.8.1.1 (official build))\n";

    [Theory]
    [InlineData(200)]
    [InlineData(500)]
    public async Task A_failed_insert_is_reported_whatever_its_status_and_not_sent_again(int status)
    {
        using HttpStandIn server = Serve(new Reply(status, TooManyParts, Mark));

        await AssertFailsAsync(DatabaseFault.Unavailable, "Too many parts (3000)", Resolve(server).WriteAsync([(T0, 1, 1)]));

        Assert.Single(server.Requests, request => request.Line.Contains("INSERT") && request.Line.Contains("async_insert=0"));
    }

    [Theory]
    [InlineData("", 1, "broke")]
    [InlineData("\u0001\u0002\u0001v\u0007Float6412345678", 0, "broke")]
    [InlineData("\u0001\u0001\u0001v\u0007Float6412345678" + TooManyParts, 0, "Too many parts")]
    public async Task An_answer_that_stops_short_is_a_failure(string body, int missingBytes, string words)
    {
        using HttpStandIn server = Serve(new Reply(200, body, Mark, missingBytes));

        await AssertFailsAsync(
            DatabaseFault.Unavailable, words, Resolve(server).AskAsync(new AggregateQuery(AllTime, [1], Aggregate.Sum)));
    }

    [Fact]
    public async Task An_old_version_is_refused()
    {
        using HttpStandIn server = Serve(new Reply(200), version: "22.1.3.7");

        await AssertFailsAsync(DatabaseFault.Setup, "22.1.3.7, which is too old", Resolve(server).InspectAsync(default));
    }

    [Fact]
    public async Task A_replicated_cluster_is_refused()
    {
        using HttpStandIn server = Serve(
            new Reply(200, """{"data": [["c", "1", "127.0.0.1", "1"], ["c", "2", "127.0.0.1", "0"]]}""", Mark));

        await AssertFailsAsync(DatabaseFault.Setup, "has replicas", Resolve(server, "?cluster=c").Table.DropAsync(default));
    }

    [Fact]
    public async Task A_redirect_is_not_followed()
    {
        using var server = new HttpStandIn(_ => new Reply(307, Header: "Location: /elsewhere"));

        await AssertFailsAsync(DatabaseFault.Setup, "does not answer like ClickHouse", Resolve(server).InspectAsync(default));

        Assert.Single(server.Requests);
    }

    private static HttpStandIn Serve(Reply reply, string version = "24.8.1.1") =>
        new(request => (request.Line + request.Body).Contains("version()") ? new Reply(200, $"{version}\tUTC\n", Mark) : reply);

    private static IBenchmarkDatabase Resolve(HttpStandIn server, string options = "") =>
        TestDatabases.Resolve($"clickhouse://127.0.0.1:{server.Port}/db{options}");
}
