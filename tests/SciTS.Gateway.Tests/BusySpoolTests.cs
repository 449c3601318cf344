using System.Net;
using System.Text.Json.Nodes;
using Microsoft.Extensions.Logging.Abstractions;
using Microsoft.Extensions.Time.Testing;
using SciTS.Cli.Serving;
using SciTS.Gateway.Health;
using SciTS.Gateway.Hosting;
using SciTS.Gateway.Logging;
using SciTS.Web;

namespace SciTS.Gateway.Tests;

/// <summary>Health is told while something holds the spool's lock.</summary>
[Trait("Suite", "Fast")]
public sealed class BusySpoolTests : IDisposable
{
    private readonly TempFolder folder = new();
    private readonly GatewayConfig config;

    public BusySpoolTests() => config = GatewayService.ReadConfig(folder.Write(
        "gateway.xml",
        $"<Gateway><Glances Name='h'/><Database Url='duckdb:x'/><Http Listen='127.0.0.1:{FreePort.Next()}'/></Gateway>"));

    public void Dispose() => folder.Dispose();

    [Fact]
    public async Task A_stuck_disk_gives_503_with_its_cause_and_the_last_ledger()
    {
        var clock = new FakeTimeProvider();
        using var gateway = new GatewayHost(config, NullLoggerFactory.Instance, clock);
        gateway.OpenSpool(forget: []);
        await using WebServer web = await WebServer.StartAsync(config.Http!, gateway);
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new Uri(web.Address) };
        TaskCompletionSource stuck = new(TaskCreationOptions.RunContinuationsAsynchronously), freed = new();
        Task transaction = Task.Run(() => gateway.Spool.Transact(_ =>
        {
            stuck.SetResult();
            freed.Task.Wait();
        }));
        await stuck.Task;

        string? atFirst = gateway.Status().Spool.Problem;
        clock.Advance(TimeSpan.FromSeconds(6));
        using HttpResponseMessage answer = await http.GetAsync("/healthz");
        string metrics = await http.GetStringAsync("/metrics");
        freed.SetResult();
        await transaction;

        JsonNode health = JsonNode.Parse(await answer.Content.ReadAsStringAsync())!;
        Assert.Equal(HttpStatusCode.ServiceUnavailable, answer.StatusCode);
        Assert.StartsWith("Its disk has not answered for 6 s.", (string?)health["spool"]!["problem"]);
        Assert.Equal(0, health.Waiting());
        Assert.Contains("scits_spool_up 0", metrics);
        Assert.Equal((null, null), (atFirst, gateway.Status().Spool.Problem));
    }

    [Fact]
    public void A_repair_is_named_while_it_lasts()
    {
        Directory.CreateDirectory(config.Spool.Folder);
        File.WriteAllText(Path.Combine(config.Spool.Folder, "spool.db"), new string('x', 10_000));
        Func<SpoolHealth>? askFromAnotherThread = null;
        List<SpoolHealth> seen = [];
        // The repair writes its first line while it holds the lock.
        using var logs = new ThrottledLog(_ => seen.Add(seen.FirstOrDefault() ?? askFromAnotherThread!()), TimeProvider.System);
        using var gateway = new GatewayHost(config, logs, TimeProvider.System);
        askFromAnotherThread = () => Task.Factory.StartNew(
            () => gateway.Status().Spool, default, TaskCreationOptions.LongRunning, TaskScheduler.Default).Result;
        gateway.OpenSpool(forget: []);

        Assert.Contains("is being repaired", seen[0].Problem);
        Assert.Null(gateway.Status().Spool.Problem);
    }
}
