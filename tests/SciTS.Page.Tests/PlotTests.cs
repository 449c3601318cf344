using System.Net;
using System.Text.Json.Nodes;
using SciTS.Page.Tests.Support;
using static System.FormattableString;
using static SciTS.Page.Tests.Support.FiveDatabases;

namespace SciTS.Page.Tests;

/// <summary>A line is written as its steps, such as "10:1 30:2 ..50", in seconds and values.</summary>
[Collection(nameof(FiveDatabases))]
public class PlotTests(FiveDatabases databases)
{
    private ScriptedGateway Gateway => databases.Gateway;

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task A_constant_sensor_is_a_line_that_only_a_gap_of_its_source_breaks(string database)
    {
        JsonNode plot = await PlotAsync(database, "constant", 0, 3_000);
        Assert.Equal(["0:4 ..2000", "2100:4 ..3000"], Lines(plot));
        Assert.Equal(["gap 2000..2100"], Periods(plot));
        Assert.Equal(["2100:4 ..2200"], Lines(await PlotAsync(database, "constant", 2_050, 2_200)));
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task Bad_quality_and_gaps_are_not_bridged_even_if_they_began_before_the_range(string database)
    {
        JsonNode plot = await PlotAsync(database, "broken", 0, 60);
        Assert.Equal(["10:1 ..20", "30:2 ..30", "50:3 ..60"], Lines(plot));
        Assert.Equal(["bad 20..30", "gap 30..50"], Periods(plot));
        Assert.Equal(["gap", "bad"], plot["events"]!.AsArray().Select(row => (string)row!["kind"]!));

        JsonNode within = await PlotAsync(database, "broken", 22, 28);
        Assert.Empty(Lines(within));
        Assert.Equal(["bad 22..28"], Periods(within));
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task Many_samples_become_buckets_whose_last_value_holds_until_it_turns_bad(string database)
    {
        JsonNode plot = await PlotAsync(database, "ramp", 0, 900);
        Assert.Equal(Micros.Second, (long)plot["interval"]!);
        Assert.Equal(
            Enumerable.Range(0, 9).Select(n => (At(n), n * 200.0, (n * 200) + 99.5, (n * 200) + 199.0, 200)),
            plot["lines"]![0]!.AsArray().Take(9).Select(each =>
                ((long)each!["from"]!, (double)each["min"]!, (double)each["mean"]!, (double)each["max"]!, (int)each["count"]!)));
        Assert.EndsWith("10:1999 ..700", Lines(plot)[^1]);
        Assert.Equal(["bad 9.5..10", "uncertain 700..900"], Periods(plot));
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task Alarms_are_periods_and_too_many_events_shorten_the_range(string database)
    {
        Assert.Equal(["alarm 20..40"], Periods(await PlotAsync(database, "hot", 0, 60)));
        JsonNode within = await PlotAsync(database, "hot", 25, 30);
        Assert.Equal(["alarm 25..30"], Periods(within));
        Assert.Equal(5, (double)within["limits"]!["high"]!);

        JsonNode chatty = await PlotAsync(database, "chatty", 0, 200);
        Assert.Equal((true, At(0.49) + 1), ((bool)chatty["isShortened"]!, (long)chatty["range"]!["from"]!));
        Assert.Equal("10049", (string)chatty["events"]![0]!["text"]!);
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task An_imported_sensor_is_found_and_ends_at_its_last_sample(string database)
    {
        Assert.Equal(["10:7 20:8 ..20"], Lines(await PlotAsync(database, "imported", 0, 60)));
        Assert.Equal(["12:7 ..14"], Lines(await PlotAsync(database, "imported", 12, 14)));
        JsonNode found = await Gateway.GetAsync($"api/sensors?database={database}&name=PORT+im");
        Assert.Equal(["imported"], found["sensors"]!.AsArray().Select(sensor => (string)sensor!["name"]!));
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task A_download_has_every_sample_exactly_and_no_formula(string database)
    {
        const string Quoted = "\"'=a,\"\"b\"\" <i>ü\"";
        Assert.Equal(
            $"time,sensor,value\n{Micros.ToIso(At(1.000001))},{Quoted},0.1\n{Micros.ToIso(At(2))},{Quoted},-1E-11\n",
            await DownloadAsync(AwkwardName));
        Assert.Equal(2_001, (await DownloadAsync("ramp")).Count(letter => letter == '\n'));
        Assert.Equal($"time,sensor,value\n{Micros.ToIso(At(-7_100))},constant,4\n", await DownloadAsync("constant"));

        Task<string> DownloadAsync(string sensor) =>
            Gateway.Http.GetStringAsync($"api/samples.csv?{Query(database, sensor, 0, 60)}");
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task All_of_time_is_one_small_answer(string database)
    {
        JsonNode plot = await Gateway.GetAsync(
            $"api/plot?database={database}&sensor={SensorInfo.IdOf("ramp")}&from=1970-01-01&to=2200-01-01");
        Assert.Equal(
            1_999, plot["lines"]!.AsArray().SelectMany(line => line!.AsArray()).Max(stretch => (double)stretch!["max"]!));
    }

    [Theory]
    [InlineData("api/plot", HttpStatusCode.BadRequest, "sensor: Write a whole number")]
    [InlineData("api/plot?sensor=1", HttpStatusCode.NotFound, "No sensor is known by the id 1")]
    [InlineData("api/plot?sensor=1&from=soon", HttpStatusCode.BadRequest, "from: Write a time")]
    [InlineData("api/samples.csv?sensor=1&from=now&to=-1h", HttpStatusCode.BadRequest, "Swap from and to")]
    [InlineData("api/sensors?database=oracle", HttpStatusCode.BadRequest, "Name one of clickhouse, influxdb")]
    public async Task A_bad_request_says_what_to_change(string path, HttpStatusCode status, string expected)
    {
        using HttpResponseMessage answer = await Gateway.Http.GetAsync(path);
        Assert.Equal(status, answer.StatusCode);
        Assert.Contains(expected, await answer.Content.ReadAsStringAsync());
    }

    [Fact]
    public async Task Without_a_token_it_only_reads_and_answers_to_no_foreign_name()
    {
        Assert.Equal(HttpStatusCode.MethodNotAllowed, (await Gateway.Http.PostAsync("api/overview", null)).StatusCode);
        using var request = new HttpRequestMessage(HttpMethod.Get, "api/overview") { Headers = { Host = "rebound.example" } };
        Assert.Equal(HttpStatusCode.Forbidden, (await Gateway.Http.SendAsync(request)).StatusCode);
    }

    private static string Query(string database, string sensor, double from, double to) =>
        $"database={database}&sensor={SensorInfo.IdOf(sensor)}&from={Micros.ToIso(At(from))}&to={Micros.ToIso(At(to))}";

    private static string Second(JsonNode? time) => Invariant($"{((long)time! - Start) / 1e6:0.###}");

    private static string[] Lines(JsonNode plot) => [.. plot["lines"]!.AsArray().Select(line => line!.AsArray()).Select(line =>
    {
        IEnumerable<JsonNode?> steps =
            line.Where((stretch, i) => i == 0 || (double)stretch!["mean"]! != (double)line[i - 1]!["mean"]!);
        return $"{string.Join(' ', steps.Select(step => $"{Second(step!["from"])}:{step["mean"]}"))} ..{Second(line[^1]!["to"])}";
    })];

    private static string[] Periods(JsonNode plot) =>
        [.. plot["periods"]!.AsArray().Select(period => $"{period!["kind"]} {Second(period["from"])}..{Second(period["to"])}")
            .Order()];

    private Task<JsonNode> PlotAsync(string database, string sensor, double from, double to) =>
        Gateway.GetAsync($"api/plot?{Query(database, sensor, from, to)}");
}
