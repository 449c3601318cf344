using System.Net;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Cli.Serving;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Sources;

namespace SciTS.Page.Tests.Support;

/// <summary>A real gateway in this process, with one source, "rig", whose values the test gives.</summary>
internal sealed class ScriptedGateway : IAsyncDisposable
{
    private readonly TempFolder folder = new();
    private readonly CancellationTokenSource stop = new();
    private readonly ScriptedSource source;
    private readonly Task running;

    private ScriptedGateway(IEnumerable<IMonitoringDatabase> databases, string? token, AlarmRule[] alarms)
    {
        source = new ScriptedSource { Alarms = new(alarms) };
        var listen = new IPEndPoint(IPAddress.Loopback, FreePort.Next());
        Http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new Uri($"http://{listen}/") };
        Http.DefaultRequestHeaders.Authorization = token is null ? null : new("Bearer", token);
        var config = new GatewayConfig(
            "test",
            TimeSpan.FromHours(1),
            new SpoolConfig(folder.Path, 1_000_000_000),
            [source],
            [.. databases.Select(
                database => new DatabaseConfig(database.Name, database, TimeSpan.FromMinutes(1), Retention: null))],
            new HttpConfig(listen, token));
        running = GatewayService.RunAsync(config, [], NullLoggerFactory.Instance, stop.Token);
    }

    public HttpClient Http { get; }

    public ISourceOutlet Outlet => source.Outlet.Result;

    public static async Task<ScriptedGateway> StartAsync(
        IEnumerable<IMonitoringDatabase> databases, string? token = null, AlarmRule[]? alarms = null)
    {
        var gateway = new ScriptedGateway(databases, token, alarms ?? []);
        await await Task.WhenAny(gateway.source.Outlet, gateway.running);
        return gateway;
    }

    public SensorInfo Announce(string name, string unit = "")
    {
        var sensor = new SensorInfo(SensorInfo.IdOf(name), name, source.Name, Unit: unit);
        Assert.Null(Outlet.Announce(sensor));
        return sensor;
    }

    public async Task PublishAsync(
        SensorInfo sensor, IEnumerable<(long Time, double Value)> values, params (long Time, string Kind, string Text)[] events)
    {
        using var batch = new SourceBatch();
        values.ToList().ForEach(sample => batch.Samples.Add(sample.Time, sensor.Id, sample.Value));
        batch.Events.AddRange(events.Select(row => new SensorEvent(row.Time, sensor.Id, row.Kind, 0, row.Text)));
        await Outlet.PublishAsync(batch, Micros.Now);
    }

    /// <summary>Waits until every database has all that was published.</summary>
    public async Task SettleAsync()
    {
        // Samples and events are each delivered in order, so a last one of each vouches for the rest.
        SensorInfo marker = Announce("marker");
        long time = Micros.Now;
        await PublishAsync(marker, [(time, 1)], (time, EventKinds.Text, "end"));
        string query = $"sensor={marker.Id}&from={Micros.ToIso(time)}&to={Micros.ToIso(time + 1)}";
        JsonNode overview = await GetAsync("api/overview");
        foreach (JsonNode? database in overview["status"]!["databases"]!.AsArray())
        {
            await Eventually.TrueAsync(async () =>
            {
                using HttpResponseMessage answer = await Http.GetAsync($"api/plot?{query}&database={database!["name"]}");
                if (!answer.IsSuccessStatusCode)
                {
                    return false;
                }

                JsonNode? plot = await answer.Content.ReadFromJsonAsync<JsonNode>();
                return plot is not null
                    && plot["events"]!.AsArray().Count > 0 && plot["lines"]!.AsArray().Any(line => (long)line![0]!["count"]! > 0);
            });
        }
    }

    public async Task<JsonNode> GetAsync(string path)
    {
        using HttpResponseMessage answer = await Http.GetAsync(path);
        string body = await answer.Content.ReadAsStringAsync();
        Assert.True(answer.IsSuccessStatusCode, $"{path}: {answer.StatusCode} {body}");
        return JsonNode.Parse(body)!;
    }

    public async ValueTask DisposeAsync()
    {
        await stop.CancelAsync();
        await running;
        stop.Dispose();
        Http.Dispose();
        folder.Dispose();
    }
}
