using System.Text.RegularExpressions;

namespace SciTS.Stack.Tests.Grafana;

/// <summary>
/// Does what one of Grafana's data source plugins does with a query, on a real server and as a user who can only read.
/// </summary>
public abstract class DataSource : IAsyncDisposable
{
    public static TheoryData<string> Servers { get; } = ["clickhouse", "influxdb", "timescale", "postgres"];

    /// <summary>Its folder in dashboards/generated.</summary>
    public abstract string Dialect { get; }

    public abstract string PluginId { get; }

    public static async Task<DataSource> OpenAsync(ScratchDatabase database) => new Uri(database.Url).Scheme switch
    {
        "clickhouse" => new ClickHouseSource(new Uri(database.Url)),
        "influxdb" => await InfluxSource.CreateAsync(database),
        _ => await PostgresSource.CreateAsync(database),
    };

    /// <param name="target">As it stands in the JSON.</param>
    /// <param name="interpolate">Puts in the dashboard's variables.</param>
    public async Task<List<Frame>> QueryAsync(JsonNode target, Window window, Func<string, string> interpolate)
    {
        Assert.Equal(PluginId, (string?)target["datasource"]!["type"]);
        (string text, bool isSeries) = Read(target);
        List<Frame> frames = await QueryAsync(interpolate(text), isSeries, window);
        string? alias = (string?)target["alias"];
        return [.. frames.Where(frame => frame.Rows.Count > 0).Select(frame => frame with
        {
            RefId = (string)target["refId"]!,
            Columns = alias is null or "$col" ? frame.Columns : [frame.Columns[0], alias],
        })];
    }

    public async Task<List<Frame>> QueryAsync(string text, bool isSeries, Window window)
    {
        string expanded = Regex.Replace(text, @"(?<!\\)\$(__\w+(\(\))?|timeFilter)", macro => Expand(macro.Value, window));
        try
        {
            return await RunAsync(expanded, isSeries);
        }
        catch (Exception error)
        {
            throw new InvalidOperationException($"{error.Message}\n{expanded}", error);
        }
    }

    public async ValueTask DisposeAsync()
    {
        await CloseAsync();
        GC.SuppressFinalize(this);
    }

    protected static object? CellOf(JsonNode? node) =>
        node is null ? null : node.AsValue().TryGetValue(out double number) ? number : (string?)node;

    /// <summary>The SQL plugins make a series of each value of a text column.</summary>
    protected static List<Frame> SeriesOf(Frame table)
    {
        Assert.Equal(table.Rows.Select(table.TimeOf).Order(), table.Rows.Select(table.TimeOf));
        return [.. table.SplitBy("name")];
    }

    protected abstract (string Text, bool IsSeries) Read(JsonNode target);

    protected abstract string Expand(string macro, Window window);

    protected abstract Task<List<Frame>> RunAsync(string query, bool isSeries);

    protected abstract ValueTask CloseAsync();
}
