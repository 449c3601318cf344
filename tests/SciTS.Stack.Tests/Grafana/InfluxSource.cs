namespace SciTS.Stack.Tests.Grafana;

internal sealed class InfluxSource(ScratchDatabase database, ServerLogin reader) : DataSource
{
    private readonly HttpClient http = ServerLogin.Client(new Uri(database.Url), reader);

    public override string Dialect => "influxdb";

    public override string PluginId => "influxdb";

    private string DatabaseName => new Uri(database.Url).Segments[1];

    /// <summary>Makes the account as the image does for INFLUXDB_READ_USER.</summary>
    public static async Task<DataSource> CreateAsync(ScratchDatabase database)
    {
        ServerLogin reader = ServerLogin.NewReader();
        var source = new InfluxSource(database, reader);
        await database.ExecuteAsync($"CREATE USER {reader.User} WITH PASSWORD '{reader.Password}'");
        await database.ExecuteAsync($"GRANT READ ON {source.DatabaseName} TO {reader.User}");
        return source;
    }

    protected override (string Text, bool IsSeries) Read(JsonNode target) => (bool)target["rawQuery"]!
        ? ((string)target["query"]!, (string?)target["resultFormat"] != "table")
        : throw new NotSupportedException("Grafana would ignore the text of this query.");

    protected override string Expand(string macro, Window window) => macro switch
    {
        "$timeFilter" => Invariant($"time >= {window.From}ms and time <= {window.To}ms"),
        "$__interval" => Invariant($"{window.Interval}ms"),
        _ => throw new NotSupportedException(macro),
    };

    /// <summary>
    /// As series, each column of each group is a frame. As a table, the groups are one frame, with their tags as columns.
    /// </summary>
    protected override async Task<List<Frame>> RunAsync(string query, bool isSeries)
    {
        using var content = new FormUrlEncodedContent([new("q", query)]);
        using HttpResponseMessage response = await http.PostAsync($"query?db={DatabaseName}&epoch=ms", content);
        JsonNode answer = JsonNode.Parse(await response.Content.ReadAsStringAsync())!;
        if ((answer["error"] ?? answer["results"]![0]!["error"]) is JsonNode error)
        {
            throw new InvalidOperationException((string?)error);
        }

        List<Frame> groups = [.. (answer["results"]![0]!["series"]?.AsArray() ?? []).Select(series => GroupOf(series!))];
        return isSeries
            ? [.. groups.SelectMany(group => group.Columns.Skip(1).Select(column =>
                group with
                {
                    Columns = ["Time", column],
                    Rows = [.. group["Time"].Zip(group[column], (time, value) => new[] { time, value })],
                }))]
            : groups is [{ Label: not null } first, ..]
                ? [new Frame(
                    "",
                    ["Time", "sensor_id", .. first.Columns[1..]],
                    [.. groups.SelectMany(group => group.Rows.Select(row => (object?[])[row[0], group.Label, .. row[1..]]))])]
                : groups;
    }

    protected override async ValueTask CloseAsync()
    {
        http.Dispose();
        await database.ExecuteAsync($"DROP USER {reader.User}");
    }

    private static Frame GroupOf(JsonNode series) => new(
        "",
        ["Time", .. series["columns"]!.AsArray().Skip(1).Select(column => (string)column!)],
        [.. series["values"]!.AsArray().Select(row =>
            (object?[])[DateTimeOffset.FromUnixTimeMilliseconds((long)row![0]!), .. row.AsArray().Skip(1).Select(CellOf)])],
        (string?)series["tags"]?["sensor_id"]);
}
