using System.Net;
using System.Net.Http.Json;
using System.Text;
using System.Text.Json.Nodes;
using SciTS.Gateway.Alarms;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

/// <summary>Who may answer an alarm through /api/v1, and what becomes of the answer.</summary>
public sealed class AnsweringTests : IDisposable
{
    private const string DuckDb = "<Database Url='duckdb:monitor.duckdb'/>";
    private const string Everything = """{"sensors": "*"}""";

    private readonly TempFolder folder = new();

    public void Dispose() => folder.Dispose();

    [Fact]
    public async Task Over_https_only_an_operator_answers_and_the_answers_are_stored_with_the_name()
    {
        var authority = new TestCertificate(folder.PathOf("authority"), isAuthority: true);
        var own = new TestCertificate(folder.PathOf("page"), authority);
        string address = $"127.0.0.1:{FreePort.Next()}";
        await using ScriptedGateway gateway = await ScriptedGateway.StartAsync($"""
            {DuckDb}<Http Listen='{address}' Token='the-releases-token' Certificate='{own.File}' Key='{own.KeyFile}'>
              <User Name='night' Token='the-operators-token' Role='operator'/>
              <User Name='guest' Token='the-viewers-own-token'/><User Name='script' Token='the-writers-own-token' Role='writer'/>
            </Http>
            """);
        await RaiseAsync(gateway, "plate", 6);

        Assert.EndsWith("401", await CurlAsync("a-token-of-nobody", "alarms/list"));
        foreach (string token in (string[])["the-releases-token", "the-viewers-own-token", "the-writers-own-token"])
        {
            Assert.Matches("\"may_answer\":false.*\"plate\".*200$", await CurlAsync(token, "alarms/list"));
            Assert.Matches("may only read.*\n403$", await CurlAsync(token, "alarms/acknowledge", "--json", Everything));
        }

        const string Operator = "the-operators-token";
        Assert.Equal("""{"changed":1}200""", await CurlAsync(Operator, "alarms/acknowledge", "--json", Everything));
        Assert.EndsWith(
            "200",
            await CurlAsync(Operator, "alarms/shelve", "--json", """{"sensor": "plate", "for": "1h", "reason": "refill"}"""));
        Assert.EndsWith("200", await CurlAsync(Operator, "alarms/unshelve", "--json", Everything));
        await Eventually.TrueAsync(async () => System.Text.RegularExpressions.Regex.IsMatch(
            await CurlAsync(Operator, "events?kinds=acknowledge,shelve,unshelve&format=csv"),
            "plate,acknowledge,.*,high by night\n.*plate,shelve,.*,high by night until .*Z: refill\n.*plate,unshelve,"));

        async Task<string> CurlAsync(string token, string route, params string[] options)
        {
            using var curl = new ChildProcess("curl", [
                "-sS", "--noproxy", "*", "--cacert", authority.File, "-w", "%{http_code}", "-u", $"anyone:{token}", .. options,
                $"https://{address}/api/v1/{route}"]);
            return (await curl.FinishAsync()).Expect(0).Output.TrimEnd();
        }
    }

    [Fact]
    public async Task Without_a_login_no_other_site_can_answer_and_a_mistaken_order_changes_nothing()
    {
        await using ScriptedGateway gateway = await ScriptedGateway.StartAsync(DuckDb);
        await RaiseAsync(gateway, "plate", 6);
        (string Route, string Body, string Header, HttpStatusCode Status)[] refused =
        [
            ("acknowledge", Everything, "Origin: http://127.0.0.1:1", HttpStatusCode.Forbidden),
            ("acknowledge", Everything, "Origin: null", HttpStatusCode.Forbidden),
            ("acknowledge", Everything, "Sec-Fetch-Site: same-site", HttpStatusCode.Forbidden),
            ("acknowledge", Everything, "Host: rebound.example", HttpStatusCode.Forbidden),
            ("acknowledge", Everything, "Content-Type: text/plain", HttpStatusCode.UnsupportedMediaType),
            ("acknowledge", "{}", "", HttpStatusCode.BadRequest),
            ("acknowledge", "null", "", HttpStatusCode.BadRequest),
            ("acknowledge", """{"sensors": "*", "conditon": "low"}""", "", HttpStatusCode.BadRequest),
            ("acknowledge", """{"sensors": "*", "condition": "low"}""", "", HttpStatusCode.Conflict),
            ("acknowledge", """{"sensor": "*"}""", "", HttpStatusCode.Conflict),
            ("acknowledge", Everything + new string(' ', 20_000), "", HttpStatusCode.RequestEntityTooLarge),
            ("shelve", """{"sensors": "*", "for": "1h"}""", "", HttpStatusCode.BadRequest),
            ("shelve", """{"sensors": "*", "for": "31d", "reason": "away"}""", "", HttpStatusCode.BadRequest),
        ];
        foreach ((string route, string body, string header, HttpStatusCode status) in refused)
        {
            Assert.Equal(
                (body.Trim(), header, status), (body.Trim(), header, await PostAsync(gateway.Http, route, body, header)));
        }

        Assert.Contains("scits_alarms_unacknowledged 1", await gateway.Http.GetStringAsync("metrics"));
    }

    [Fact]
    public async Task An_alarm_that_ended_unseen_stays_listed_and_one_that_the_operator_has_not_seen_is_left_alone()
    {
        await using ScriptedGateway gateway = await ScriptedGateway.StartAsync(DuckDb);
        await RaiseAsync(gateway, "brief", 6);
        await RaiseAsync(gateway, "brief", 4);
        JsonNode seen = await gateway.GetAsync("api/v1/alarms/list");
        Assert.NotNull((string?)Assert.Single(seen["rows"]!.AsArray())!["until"]);

        await RaiseAsync(gateway, "new", 9);
        string order = $$"""{"sensors": "*", "seen": {{seen["version"]}}}""";
        Assert.Equal(HttpStatusCode.OK, await PostAsync(gateway.Http, "acknowledge", order));
        JsonArray rows = (await gateway.GetAsync("api/v1/alarms/list"))["rows"]!.AsArray();
        Assert.Equal(
            ["new highhigh ", "new high "], rows.Select(row => $"{row!["sensor"]} {row["condition"]} {row["acknowledged"]}"));
        string metrics = await gateway.Http.GetStringAsync("metrics");
        Assert.Contains("scits_alarms_standing{severity=\"major\"} 1", metrics);
        Assert.Contains("scits_alarms_standing{severity=\"minor\"} 1", metrics);
    }

    /// <summary>The delays spread the alarms' beginnings over the lives of the gateway.</summary>
    [Fact]
    public async Task No_announcement_acknowledgement_or_shelving_is_lost_to_SIGKILL()
    {
        const int Sensors = 10;
        using var hooks = new HookServer();
        using Plant plant = await Plant.StartAsync("--load", $"{Sensors}", "--rate", "10");
        string rules = string.Concat(
            Enumerable.Range(0, Sensors).Select(n => $"<Alarm Sensors='*.S{n}' High='-1' Delay='{n * 150}ms'/>"));
        using var gateway = new RunningGateway(
            RunningGateway.LoadOf(plant, "100ms").Replace("</OpcUa>", $"{rules}</OpcUa>") + DuckDb
            + $"<Notify Name='hook' Url='{hooks.Address}hook' Sensors='plant.*' Repeat='never'/>");
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = gateway.Address };
        var random = new Random(15);
        for (int life = 0; life < 6; life++)
        {
            hooks.Status = life % 3 == 0 ? 200 : 503;
            await gateway.Start().HealthAsync();
            string order = $$"""{"sensor": "plant.Load.S{{life}}", "for": "1h", "reason": "repair"}""";
            await Eventually.TrueAsync(async () => await PostAsync(http, ActionOf(life), order) == HttpStatusCode.OK);
            await Task.Delay(life < 2 ? 0 : random.Next(400));
            await gateway.StopAsync(ChildProcess.SigKill);
        }

        hooks.Status = 200;
        await gateway.Start().HealthAsync(health => (int)health["activeAlarms"]! == Sensors);
        await Eventually.TrueAsync(() => hooks.AlarmsAt("hook").DistinctBy(alarm => (string?)alarm["sensor"]).Count() == Sensors);
        Assert.Equal(
            3, hooks.AlarmsAt("hook").Where(each => each["shelved"] is not null).DistinctBy(each => $"{each["sensor"]}").Count());
        JsonNode list = (await http.GetFromJsonAsync<JsonNode>("api/v1/alarms/list"))!;
        Assert.Equal(
            Enumerable.Range(0, Sensors).Select(n => $"plant.Load.S{n} {(n < 6 ? ActionOf(n) : "")}"),
            list["rows"]!.AsArray().Where(row => (string?)row!["condition"] == "high").Select(StateOf).Order());

        static string ActionOf(int life) => life % 2 == 0 ? "acknowledge" : "shelve";
        static string StateOf(JsonNode? row) =>
            $"{row!["sensor"]} {(row["acknowledged"] is null ? "" : "acknowledge")}{(row["shelved"] is null ? "" : "shelve")}";
    }

    private static Task RaiseAsync(ScriptedGateway gateway, string name, double value)
    {
        SensorInfo sensor = gateway.Announce(name);
        gateway.Outlet.Announce(sensor, new AlarmLimits(High: 5) { HighHigh = 8 });
        return gateway.PublishAsync(sensor, [(Micros.Now, value)]);
    }

    private static async Task<HttpStatusCode> PostAsync(HttpClient http, string action, string body, string header = "")
    {
        using var request = new HttpRequestMessage(HttpMethod.Post, $"api/v1/alarms/{action}");
        request.Content =
            new StringContent(body, Encoding.UTF8, header == "Content-Type: text/plain" ? "text/plain" : "application/json");
        if (header.Split(": ") is [not "Content-Type" and string name, string value])
        {
            request.Headers.Add(name, value);
        }

        using HttpResponseMessage response = await http.SendAsync(request);
        return response.StatusCode;
    }
}
