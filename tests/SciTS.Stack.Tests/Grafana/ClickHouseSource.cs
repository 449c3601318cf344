using System.Globalization;

namespace SciTS.Stack.Tests.Grafana;

/// <summary>The test server has no users of its own, so each request takes the setting of Grafana's profile.</summary>
internal sealed class ClickHouseSource(Uri url) : DataSource
{
    private readonly HttpClient http = ServerLogin.Client(url, ServerLogin.Of(url));

    public override string Dialect => "clickhouse";

    public override string PluginId => "grafana-clickhouse-datasource";

    protected override (string Text, bool IsSeries) Read(JsonNode target) =>
        ((string)target["rawSql"]!, (int)target["format"]! == 0);

    protected override string Expand(string macro, Window window) => macro switch
    {
        "$__fromTime_ms" => Invariant($"fromUnixTimestamp64Milli({window.From})"),
        "$__toTime_ms" => Invariant($"fromUnixTimestamp64Milli({window.To})"),
        "$__interval_ms" => Invariant($"{window.Interval}"),
        _ => throw new NotSupportedException(macro),
    };

    protected override async Task<List<Frame>> RunAsync(string query, bool isSeries)
    {
        const string Settings =
            "readonly=2&default_format=JSONCompact&date_time_output_format=iso&output_format_json_quote_64bit_integers=0";
        using var content = new StringContent(query);
        using HttpResponseMessage response = await http.PostAsync($"?database={url.Segments[1]}&{Settings}", content);
        string body = await response.Content.ReadAsStringAsync();
        JsonNode answer = response.IsSuccessStatusCode ? JsonNode.Parse(body)! : throw new InvalidOperationException(body);
        JsonArray columns = answer["meta"]!.AsArray();
        var table = new Frame(
            "",
            [.. columns.Select(column => (string)column!["name"]!)],
            [.. answer["data"]!.AsArray().Select(row => row!.AsArray().Zip(columns, Cell).ToArray())]);
        return isSeries ? SeriesOf(table) : [table];

        static object? Cell(JsonNode? cell, JsonNode? column) =>
            ((string)column!["type"]!).StartsWith("DateTime64", StringComparison.Ordinal)
            ? DateTimeOffset.Parse((string)cell!, CultureInfo.InvariantCulture)
            : CellOf(cell);
    }

    protected override ValueTask CloseAsync()
    {
        http.Dispose();
        return ValueTask.CompletedTask;
    }
}
