using System.Net;
using System.Net.Http.Json;
using System.Net.Sockets;
using System.Text.Json.Nodes;
using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Cli.Demo;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

[Collection("Two demos that start at once may choose the same ports")]
public class DemoTests
{
    [Fact]
    public async Task Its_programs_all_run_its_spectrum_grows_and_nothing_outlives_a_SIGKILL()
    {
        using var demo = new RunningDemo();
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = await demo.AddressAsync() };
        JsonNode? overview = null;
        await Eventually.TrueAsync(
            async () =>
            {
                overview = await http.GetFromJsonAsync<JsonNode>("api/overview");
                return overview!["status"]!.IsHealthy() && overview["programs"]!.AsArray()
                    .Count(program => (double?)program!["readings"]!.AsArray().FirstOrDefault()?["value"] > 0) == 4;
            },
            () => $"{overview}{demo.Process.Errors}");
        Assert.Equal(
            ["scits-builder", "scits-detector", "scits-opcua", "scits-plant", "scits-readout", "scits-receiver"],
            demo.Processes().Select(process => process.Name).Where(name => name.StartsWith("scits-", StringComparison.Ordinal))
                .Distinct().Order());

        double events = await EventsInSpectrumAsync(http);
        await Eventually.TrueAsync(async () => await EventsInSpectrumAsync(http) > events);

        demo.Process.Signal(ChildProcess.SigKill);
        await Eventually.TrueAsync(() => demo.Processes() is [], () => $"These are left: {string.Join(", ", demo.Processes())}");
    }

    [Fact]
    public async Task A_port_that_is_in_use_is_refused_before_anything_starts()
    {
        using var holder = new TcpListener(IPAddress.Loopback, 0);
        holder.Start();
        var demo = new DemoHost(NullLoggerFactory.Instance, _ => { });
        IOException error =
            await Assert.ThrowsAsync<IOException>(() => demo.RunAsync(false, ((IPEndPoint)holder.LocalEndpoint).Port, default));
        Assert.Contains("Choose another --port", error.Message);
    }

    private static async Task<double> EventsInSpectrumAsync(HttpClient http)
    {
        JsonNode answer = (await http.GetFromJsonAsync<JsonNode>("api/spectrum"))!;
        Assert.Null((string?)answer["problem"]);
        return answer["spectrum"]!["summed"]!.AsArray().Sum(count => (double)count!);
    }
}
