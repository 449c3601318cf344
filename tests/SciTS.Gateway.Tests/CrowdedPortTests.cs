using System.Net;
using System.Net.Sockets;
using System.Text;
using Microsoft.Extensions.Logging.Abstractions;
using SciTS.Cli.Serving;
using SciTS.Gateway.Hosting;
using SciTS.Web;

namespace SciTS.Gateway.Tests;

/// <summary>Clients that connect and then dawdle must not keep a monitor from /healthz.</summary>
[Trait("Suite", "Fast")]
public sealed class CrowdedPortTests : IAsyncLifetime, IDisposable
{
    private const string Token = "sixteen-characters";
    private const string Login = $"Host: localhost\r\nAuthorization: Bearer {Token}\r\n";
    private const string AskHealth = $"GET /healthz HTTP/1.1\r\n{Login}\r\n";
    private const int Crowd = 600;

    private readonly TempFolder folder = new();
    private readonly List<Socket> sockets = [];
    private readonly GatewayHost gateway;
    private WebServer web = null!;

    public CrowdedPortTests()
    {
        string http = $"<Http Listen='127.0.0.1:{FreePort.Next()}' Token='{Token}'/>";
        string path = folder.Write("gateway.xml", $"<Gateway><Glances Name='h'/><Database Url='duckdb:x'/>{http}</Gateway>");
        gateway = new GatewayHost(GatewayService.ReadConfig(path), NullLoggerFactory.Instance, TimeProvider.System);
    }

    public async Task InitializeAsync() => web = await WebServer.StartAsync(gateway.Config.Http!, gateway);

    public async Task DisposeAsync()
    {
        sockets.ForEach(socket => socket.Dispose());
        await web.DisposeAsync();
    }

    public void Dispose()
    {
        gateway.Dispose();
        folder.Dispose();
    }

    [Theory]
    [InlineData("")]
    [InlineData("GET /healthz HTTP/1.1\r\nHost: loc")]
    [InlineData("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")]
    [InlineData("POST /healthz HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n1")]
    public async Task Clients_without_the_token_displace_only_each_other(string dawdle)
    {
        Socket monitor = await SendAsync(AskHealth);
        await AssertHealthComesAsync(monitor);

        Socket[] crowd = await GatherAsync(dawdle);

        await AssertHealthComesAsync(await SendAsync(AskHealth));
        await monitor.SendAsync(Encoding.ASCII.GetBytes(AskHealth));
        await AssertHealthComesAsync(monitor);
        await AssertClosedAsync(crowd[0]);
    }

    [Theory]
    [InlineData(AskHealth)]
    [InlineData($"POST /healthz HTTP/1.1\r\n{Login}Transfer-Encoding: chunked\r\n\r\n1")]
    [InlineData($"GET /plotly.js HTTP/1.1\r\n{Login}\r\n")]
    public async Task Clients_with_the_token_that_idle_or_do_not_read_make_way_too(string dawdle)
    {
        await GatherAsync(dawdle);

        await AssertHealthComesAsync(await SendAsync(AskHealth));
    }

    private static async Task AssertHealthComesAsync(Socket socket)
    {
        using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(30));
        byte[] buffer = new byte[10_000];
        string answer = "";
        while (!answer.EndsWith("\r\n0\r\n\r\n", StringComparison.Ordinal))
        {
            int length = await socket.ReceiveAsync(buffer, patience.Token);
            Assert.NotEqual(0, length);
            answer += Encoding.UTF8.GetString(buffer, 0, length);
        }

        Assert.Contains("\"healthy\":", answer);
    }

    private static async Task AssertClosedAsync(Socket socket)
    {
        using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(30));
        using var stream = new NetworkStream(socket);
        Exception? end = await Record.ExceptionAsync(() => stream.CopyToAsync(Stream.Null, patience.Token));
        Assert.True(end is null or IOException, $"{end}");
    }

    private async Task<Socket[]> GatherAsync(string dawdle)
    {
        var crowd = new Socket[Crowd];
        for (int i = 0; i < crowd.Length; i++)
        {
            crowd[i] = await SendAsync(dawdle);
        }

        return crowd;
    }

    private async Task<Socket> SendAsync(string text)
    {
        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { ReceiveBufferSize = 4096 };
        sockets.Add(socket);
        await socket.ConnectAsync(IPAddress.Loopback, gateway.Config.Http!.Listen.Port);
        await socket.SendAsync(Encoding.ASCII.GetBytes(text));
        return socket;
    }
}
