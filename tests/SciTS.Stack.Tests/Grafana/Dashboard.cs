using System.Text.RegularExpressions;

namespace SciTS.Stack.Tests.Grafana;

public sealed record Point(long Time, object? Value);

/// <summary>A committed dashboard as someone sees it who has opened it and made some choices.</summary>
public sealed class Dashboard
{
    private const int OnTimeRangeChanged = 2;

    private readonly DataSource source;
    private readonly Dictionary<string, string[]> values = [];
    private readonly List<JsonNode> followingTime = [];

    private Dashboard(DataSource source, JsonNode json, Window window) =>
        (this.source, Window, Panels) =
            (source, window, [.. json["panels"]!.AsArray().OfType<JsonNode>().Where(panel => (string?)panel["type"] != "row")]);

    public Window Window { get; private set; }

    public JsonNode[] Panels { get; }

    /// <summary>What each variable offers.</summary>
    public Dictionary<string, string[]> Options { get; } = [];

    public static string FolderOf(DataSource source) => Repository.PathOf($"dashboards/generated/{source.Dialect}/dashboards");

    /// <param name="choices">What is typed into a text box, or chosen from a list.</param>
    public static async Task<Dashboard> OpenAsync(
        DataSource source, string name, Window window, params (string Name, string Value)[] choices)
    {
        JsonNode json = JsonNode.Parse(await File.ReadAllTextAsync(Path.Combine(FolderOf(source), $"{name}.json")))!;
        var dashboard = new Dashboard(source, json, window);

        // Grafana waits for the variables that a variable names, wherever they stand in the list.
        List<JsonNode> waiting = [.. json["templating"]!["list"]!.AsArray().OfType<JsonNode>()];
        while (waiting.Count > 0)
        {
            JsonNode next = waiting.First(variable =>
                !waiting.Exists(other => QueryOf(variable).Contains($"${{{other["name"]}:", StringComparison.Ordinal)));
            waiting.Remove(next);
            dashboard.followingTime.AddRange((int?)next["refresh"] == OnTimeRangeChanged ? [next] : []);
            await dashboard.ResolveAsync(next, choices.FirstOrDefault(choice => choice.Name == (string?)next["name"]).Value);
        }

        return dashboard;
    }

    /// <summary>Each line of a panel, by the name in its legend.</summary>
    public static Dictionary<string, Point[]> LinesOf(IEnumerable<Frame> frames) => frames
        .SelectMany(frame => frame.Columns.Where((_, index) => index != frame.TimeColumn).Select(column => (
            Name: frame.Label ?? column,
            Points: frame.Rows.Zip(frame[column], (row, value) => new Point(frame.TimeColumn < 0 ? 0 : frame.TimeOf(row), value))
                .ToArray())))
        .ToDictionary(line => line.Name, line => line.Points);

    public async Task ZoomAsync(long from, long to, long interval = 5000)
    {
        Window = new Window(from, to, interval);
        await Task.WhenAll(followingTime.Select(variable => ResolveAsync(variable, null)));
    }

    public async Task<List<Frame>> ShowAsync(JsonNode panel)
    {
        List<Frame>[] answers =
            await Task.WhenAll(panel["targets"]!.AsArray().Select(target => source.QueryAsync(target!, Window, Interpolate)));
        return (panel["transformations"]?.AsArray() ?? [])
            .Aggregate(answers.SelectMany(frames => frames).ToList(), Transformations.Apply);
    }

    public Task<List<Frame>> ShowAsync(string title) => ShowAsync(Panels.Single(panel => (string?)panel["title"] == title));

    public async Task<Dictionary<string, Point[]>> LinesAsync(string title) => LinesOf(await ShowAsync(title));

    /// <summary>The number on a tile, or null if it has none.</summary>
    public async Task<double?> NumberAsync(string title) =>
        (double?)(await LinesAsync(title)).Values.SingleOrDefault()?.Single().Value;

    private static string QueryOf(JsonNode variable) =>
        (string)(variable["query"] is JsonObject model ? model["query"] : variable["query"])!;

    private async Task ResolveAsync(JsonNode variable, string? choice)
    {
        string name = (string)variable["name"]!;
        if ((string?)variable["type"] == "textbox")
        {
            values[name] = [choice ?? QueryOf(variable)];
            return;
        }

        Assert.Equal(source.PluginId, (string?)variable["datasource"]!["type"]);
        List<Frame> frames = await source.QueryAsync(Interpolate(QueryOf(variable)), isSeries: source is InfluxSource, Window);
        IEnumerable<string> found = frames.SelectMany(frame => frame.Without("Time") is { Columns: [string column] }
            ? frame[column].Select(cell => Invariant($"{cell}"))
            : throw new InvalidOperationException($"The variable {name} has more than one column."));
        if ((string?)variable["regex"] is string regex)
        {
            found = found.Select(text => Regex.Match(text, regex[1..^1]))
                .Where(match => match.Success).Select(match => match.Groups[^1].Value);
        }

        Options[name] = [.. found.Distinct()];
        Assert.True(choice is null || Options[name].Contains(choice), $"The variable {name} does not offer {choice}.");
        values[name] = (bool?)variable["includeAll"] == true ? Options[name] : [choice ?? Options[name].FirstOrDefault() ?? ""];
    }

    /// <summary>Grafana has more formats, but with those a value could change the query.</summary>
    private string Interpolate(string query) =>
        Regex.Replace(query, @"\$(?:(?<name>\w+)|\{(?<name>\w+)(?::(?<format>[^}]+))?\})", match =>
        (match.Groups["name"].Value, match.Groups["format"].Value, values.GetValueOrDefault(match.Groups["name"].Value)) switch
        {
            ("__from", "", _) => Invariant($"{Window.From}"),
            ("__to", "", _) => Invariant($"{Window.To}"),
            (_, "", null) => match.Value,
            (_, "percentencode", [string value]) => Uri.EscapeDataString(value),
            (_, "regex", [string value]) => EscapeRegex(value),
            (_, "regex", string[] all) => $"({string.Join('|', all.Select(EscapeRegex))})",
            _ => throw new InvalidOperationException($"{match.Value} is unknown, or not safe."),
        });

    private static string EscapeRegex(string text) => Regex.Replace(text, @"[\\^$*+?.()|[\]{}/]", @"\$0");
}
