using System.Collections.Concurrent;
using System.Net;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using SciTS.Cli.Serving;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Delivery;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Logging;
using SciTS.Gateway.Sources;

namespace SciTS.Page.Tests.Support;

/// <summary>A real gateway in this process, with one source, "rig", whose values the test gives.</summary>
internal sealed class ScriptedGateway : IAsyncDisposable
{
    private readonly TempFolder folder = new();
    private readonly CancellationTokenSource stop = new();
    private readonly ConcurrentQueue<string> log = [];
    private readonly ThrottledLog logs;
    private readonly ScriptedSource source;
    private readonly Task running;

    /// <param name="configure">Makes the rest of the config, given its folder and an address to listen on.</param>
    private ScriptedGateway(AlarmRule[] alarms, Func<TempFolder, IPEndPoint, GatewayConfig> configure)
    {
        source = new ScriptedSource { Alarms = new(alarms) };
        GatewayConfig config = configure(folder, new IPEndPoint(IPAddress.Loopback, FreePort.Next())) with { Sources = [source] };
        Http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = config.Http!.PageAddress };
        Http.DefaultRequestHeaders.Authorization = config.Http.Token is string token ? new("Bearer", token) : null;
        logs = new ThrottledLog(log.Enqueue, TimeProvider.System);
        running = GatewayService.RunAsync(config, [], logs, stop.Token);
    }

    public HttpClient Http { get; }

    public ISourceOutlet Outlet => source.Outlet.Result;

    public string Log => string.Join('\n', log);

    public static Task<ScriptedGateway> StartAsync(
        IEnumerable<IMonitoringDatabase> databases, string? token = null, AlarmRule[]? alarms = null) =>
        new ScriptedGateway(alarms ?? [], (folder, listen) => new GatewayConfig(
            "test",
            TimeSpan.FromHours(1),
            new SpoolConfig(folder.Path, 1_000_000_000),
            Sources: [],
            [.. databases.Select(
                database => new DatabaseConfig(database.Name, database, TimeSpan.FromMinutes(1), Retention: null))],
            new HttpConfig(listen, token))).StartedAsync();

    /// <param name="elements">A config's, without its sources. It needs no Http.</param>
    public static Task<ScriptedGateway> StartAsync(string elements) => new ScriptedGateway([], (folder, listen) =>
    {
        GatewayConfig config = GatewayService.ReadConfig(
            folder.Write("gateway.xml", $"<Gateway Name='test'><Glances Name='replaced'/>{elements}</Gateway>"));
        return config with { Http = config.Http ?? new HttpConfig(listen, Token: null) };
    }).StartedAsync();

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
        logs.Dispose();
        folder.Dispose();
    }

    private async Task<ScriptedGateway> StartedAsync()
    {
        await await Task.WhenAny(source.Outlet, running);
        return this;
    }
}
