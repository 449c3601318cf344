using System.Text.RegularExpressions;

namespace SciTS.Stack.Tests.Grafana;

/// <summary>A committed alert rule: a query, the last value of each series, and a threshold.</summary>
public sealed class AlertRule(DataSource source, JsonNode json)
{
    /// <summary>The one line that stands for an alert that fires because no data came.</summary>
    public const string NoData = "no data";

    public string Title => (string)json["title"]!;

    public static AlertRule[] AllOf(DataSource source) =>
    [
        .. JsonNode.Parse(File.ReadAllText(Repository.PathOf($"dashboards/generated/{source.Dialect}/alerts.json")))!["groups"]!
            .AsArray()
            .SelectMany(group => group!["rules"]!.AsArray())
            .Select(rule => new AlertRule(source, rule!)),
    ];

    public static AlertRule Of(DataSource source, string title) => AllOf(source).Single(rule => rule.Title == title);

    /// <summary>The summary of each alert that fires.</summary>
    /// <param name="since">Shortens the rule's window, so that a test need not wait for it to pass.</param>
    public async Task<string[]> FiringAsync(long now, long since = 0)
    {
        JsonNode threshold = Step((string)json["condition"]!, "threshold");
        JsonNode reduction = Step((string)threshold["model"]!["expression"]!, "reduce");
        JsonNode query = Step((string)reduction["model"]!["expression"]!, type: null);
        JsonNode evaluator = threshold["model"]!["conditions"]![0]!["evaluator"]!;
        Assert.Equal(("last", "gt"), ((string?)reduction["model"]!["reducer"], (string?)evaluator["type"]));

        var window = new Window(Math.Max(since, now - ((long)query["relativeTimeRange"]!["from"]! * 1000)), now);
        List<Frame> frames = await source.QueryAsync(query["model"]!, window, text => text);
        Dictionary<string, Point[]> series = Dashboard.LinesOf(frames.SelectMany(frame => frame.SplitBy("name")));
        return series.Count == 0 && (string?)json["noDataState"] == "Alerting"
            ? [NoData]
            : [.. series.Where(each => (double)each.Value[^1].Value! > (double)evaluator["params"]![0]!)
                .Select(each => Summary(each.Key))];
    }

    private JsonNode Step(string refId, string? type)
    {
        JsonNode step = json["data"]!.AsArray().Single(step => (string?)step!["refId"] == refId)!;
        Assert.Equal(
            (type, type is null ? "scits" : "__expr__"), ((string?)step["model"]!["type"], (string?)step["datasourceUid"]));
        return step;
    }

    private string Summary(string label) => Regex.Replace(
        ((string)json["annotations"]!["summary"]!).Replace("{{ index $labels \"name\" }}", label, StringComparison.Ordinal),
        """\{\{ if eq \(index \$labels "sensor_id"\) "(\d+)" \}\}\{\{ "(.*?)" \}\}\{\{ end \}\}""",
        match => match.Groups[1].Value == label ? match.Groups[2].Value : "");
}
