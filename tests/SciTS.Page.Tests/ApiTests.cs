using System.Globalization;
using System.Net;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Microsoft.OpenApi.Models;
using Microsoft.OpenApi.Readers;
using SciTS.Archive.Querying;
using SciTS.Page.Tests.Support;
using SciTS.Web.Api;
using static SciTS.Page.Tests.Support.FiveDatabases;

namespace SciTS.Page.Tests;

/// <summary>A row is written as its values, with times in seconds and a hyphen for null.</summary>
[Collection(nameof(FiveDatabases))]
public class ApiTests(FiveDatabases databases)
{
    private ScriptedGateway Gateway => databases.Gateway;

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task Values_are_answered_as_steps(string database)
    {
        Assert.Equal(
            ["-7100 constant 4 -", "10 broken 1 -", "20 broken - bad", "30 broken 2 -", "50 broken 3 -"],
            await RowsAsync($"raw?sensors=constant,broken&standing&{Range(database, 0, 60)}"));
        Assert.Equal(
            ["0 hot 3.5 1 6 1 6 2 0.667", "30 hot 2.667 1 6 6 1 1 1", "0 constant 4 4 4 4 4 0 1", "30 constant 4 4 4 4 4 0 1"],
            await RowsAsync($"trend?sensors=hot&sensors=constant&function=all&points=2&{Range(database, 0, 60)}"));
        Assert.Equal(
            ["0 - 1999", "10 1 1999", "20 6 1999"],
            await RowsAsync($"trend?sensors=hot,ramp&function=max&interval=10s&wide&{Range(database, 0, 30)}"));
        Assert.Equal(
            ["chatty 2500 25  -", "broken - 20  bad", "imported - 20  not_heard", "marker - -  no_value_yet"],
            await RowsAsync($"at?database={database}&sensors=chatty,broken,imported,marker&time={Micros.ToIso(At(25))}"));
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task What_began_before_a_range_and_reaches_into_it_is_found(string database)
    {
        string gap = Assert.Single(await RowsAsync($"events?sensors=hot&standing&{Range(database, 2_050, 2_060)}"));
        Assert.Matches("^2000 scits.test.source.rig.up gap .* 2100$", gap);
        Assert.Matches("^hot high 20 40 high ", Assert.Single(await RowsAsync($"alarms?{Range(database, 25, 30)}")));
        Assert.Empty(await RowsAsync($"alarms?{Range(database, 40, 60)}"));
        Assert.Equal(["imported 10 21"], await RowsAsync($"extent?database={database}&sensors=imported"));
        Assert.Equal(["imported - -"], await RowsAsync($"extent?sensors=imported&{Range(database, 30, 60)}"));

        JsonNode few = await Gateway.GetAsync($"api/v1/events?kinds=bad,uncertain&limit=2&{Range(database, 0, 900)}");
        Assert.Equal(["ramp", "broken"], few["rows"]!.AsArray().Select(row => (string)row!["sensor"]!));
        Assert.True((bool)few["more"]!);
    }

    [Fact]
    public async Task A_download_is_named_after_its_sensor_and_range()
    {
        using HttpResponseMessage answer =
            await Gateway.Http.GetAsync("api/v1/raw?sensors=hot&from=2024-01-31&to=2024-02-01T12:00&format=parquet");

        Assert.Equal(
            "hot_raw_20240131T000000Z_20240201T120000Z.parquet", answer.Content.Headers.ContentDisposition!.FileNameStar);
        Assert.EndsWith("PAR1", await answer.Content.ReadAsStringAsync());
    }

    [Theory]
    [InlineData("trend?sensor=hot", 400, "trend takes no sensor. Did you mean sensors?", "needs a start")]
    [InlineData("raw?sensors=hot&from=2026-11-31&points=5", 400, "from 2026-11-31: November", "points does not apply to raw")]
    [InlineData("raw?sensors=hott", 400, "No sensor is called 'hott'. Did you mean hot?")]
    [InlineData("raw?sensors=hot&from=-1h&from=-2h", 400, "Give from once")]
    [InlineData("trend?sensors=hot&from=-1y&interval=1ms", 400, "buckets")]
    [InlineData("trend?sensors=hot&from=-1y&interval=1mo&wide&function=min,max", 400, "differ in length", "one function")]
    [InlineData("at?mark=nope", 400, "No mark is called 'nope'")]
    [InlineData("at?database=oracle", 400, "Name one of clickhouse")]
    [InlineData("trends", 404, "Did you mean trend?")]
    public async Task A_mistake_is_named(string path, int status, params string[] messages)
    {
        using HttpResponseMessage answer = await Gateway.Http.GetAsync($"api/v1/{path}");
        string body = await answer.Content.ReadAsStringAsync();

        Assert.Equal((HttpStatusCode)status, answer.StatusCode);
        Assert.All(messages, message => Assert.Contains(message, body));
    }

    [Fact]
    public async Task The_description_is_valid_and_has_exactly_the_routes_their_parameters_and_their_keys()
    {
        OpenApiDocument description =
            new OpenApiStringReader().Read(await Gateway.Http.GetStringAsync("api/v1/openapi.json"), out var diagnostic);
        Assert.Empty(diagnostic.Errors);
        string root = description.Servers[0].Url;
        string[] others =
        [
            "databases", "openapi.json", "alarms/list", "alarms/acknowledge", "alarms/shelve", "alarms/unshelve",
            "views", "views/save", "views/remove",
        ];
        Assert.Equal(
            Enum.GetValues<QueryKind>().Select(ApiV1.PathOf).Concat(others.Select(route => $"{root}/{route}")).Order(),
            description.Paths.Keys.Select(path => root + path).Order());
        await using (var marks = await Archive.Marks.MarkStore.OpenAsync(databases.First, default))
        {
            await marks.PutAsync(new("run", At(0), At(60), ""), default);
        }

        foreach (QueryKind kind in Enum.GetValues<QueryKind>())
        {
            OpenApiOperation route = description.Paths[ApiV1.PathOf(kind)[root.Length..]].Operations[OperationType.Get];
            IEnumerable<string> options = QueryOption.All.Where(each => each.Questions.Contains(kind)).Select(each => each.Name);
            Assert.Equal(options.Append("database").Order(), route.Parameters.Select(parameter => parameter.Name).Order());

            OpenApiSchema schema = route.Responses["200"].Content["application/json"].Schema;
            JsonNode[] answers = await Task.WhenAll(
                ExamplesOf(kind).Select(example => Gateway.GetAsync($"{ApiV1.PathOf(kind)}?{example}")));
            AssertFits(schema, answers);
            AssertFits(schema.Properties["rows"].Items, [.. answers.SelectMany(answer => answer["rows"]!.AsArray())!]);
        }
    }

    [Theory]
    [MemberData(nameof(Each), MemberType = typeof(FiveDatabases))]
    public async Task A_view_is_saved_replaced_and_removed(string database)
    {
        const string Name = "it's a \"view\", ü";
        Assert.Equal(HttpStatusCode.BadRequest, await PostAsync("save", new { name = Name, address = "javascript:alert(1)" }));
        Assert.Equal(HttpStatusCode.OK, await PostAsync("save", new { name = Name, address = "#sensor=a" }));
        Assert.Equal(HttpStatusCode.OK, await PostAsync("save", new { name = Name, address = "#sensor=b&from=-1y" }));
        Assert.Contains($"{Name} #sensor=b&from=-1y", await RowsAsync($"views?database={database}"));
        Assert.Equal(HttpStatusCode.OK, await PostAsync("remove", new { name = Name }));
        Assert.Equal(HttpStatusCode.BadRequest, await PostAsync("remove", new { name = Name }));

        async Task<HttpStatusCode> PostAsync(string action, object order) =>
            (await Gateway.Http.PostAsJsonAsync($"api/v1/views/{action}?database={database}", order)).StatusCode;
    }

    [Fact]
    public async Task A_view_of_format_1_is_read_and_one_of_a_later_format_is_named()
    {
        await using IRecordStore records = await databases.First.OpenRecordsAsync(default);
        await records.PutAsync("view", "first", """{"format":1,"address":"#sensor=hot"}""", default);
        await records.PutAsync("view", "later", """{"format":2}""", default);

        Assert.Contains("first #sensor=hot", await RowsAsync("views"));
        Assert.Contains("'later'", (string?)(await Gateway.GetAsync("api/v1/views"))["notes"]![0]);
    }

    private static string[] ExamplesOf(QueryKind kind) => kind switch
    {
        QueryKind.Sensors or QueryKind.Tree => ["values"],
        QueryKind.Trend => ["sensors=hot&mark=run&points=3", "sensors=hot&mark=run&points=3&function=all"],
        QueryKind.Q2 => ["sensors=hot&max=1"],
        QueryKind.Q5 => ["sensors=hot,broken"],
        QueryKind.Marks or QueryKind.Alarms => ["mark=run"],
        _ => ["sensors=broken&mark=run"],
    };

    private static void AssertFits(OpenApiSchema schema, JsonNode[] objects)
    {
        KeyValuePair<string, JsonNode?>[] members = [.. objects.SelectMany(each => each.AsObject())];
        Assert.Equal(schema.Properties.Keys.Order(), members.Select(member => member.Key).Distinct().Order());
        Assert.All(members, member => Assert.True(Fits(schema.Properties[member.Key], member.Value), $"{member}"));

        static bool Fits(OpenApiSchema type, JsonNode? value) => type.OneOf.Any(one => Fits(one, value)) || value switch
        {
            null => type.Nullable,
            _ => $"{value.GetValueKind()}".ToLowerInvariant() switch
            {
                "true" or "false" => type.Type == "boolean",
                "number" => type.Type == "number" || (type.Type == "integer" && double.IsInteger((double)value)),
                string kind => type.Type == kind,
            },
        };
    }

    private static string Range(string database, double from, double to) =>
        $"database={database}&from={Micros.ToIso(At(from))}&to={Micros.ToIso(At(to))}";

    private static string Show(JsonNode? cell) => cell switch
    {
        null => "-",
        JsonValue value when value.TryGetValue(out DateTime time) => Show((Micros.FromUtc(time) - Start) / 1e6),
        JsonValue value when value.TryGetValue(out double number) => number.ToString("0.###", CultureInfo.InvariantCulture),
        _ => (string)cell!,
    };

    private async Task<string[]> RowsAsync(string path)
    {
        JsonNode answer = await Gateway.GetAsync($"api/v1/{path}");
        return [.. answer["rows"]!.AsArray().Select(row => string.Join(' ', row!.AsObject().Select(cell => Show(cell.Value))))];
    }
}
