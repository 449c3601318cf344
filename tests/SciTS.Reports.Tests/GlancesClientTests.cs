using System.Net;
using System.Net.Sockets;
using System.Text.Json;
using SciTS.Glances;

namespace SciTS.Reports.Tests;

public sealed class GlancesClientTests : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    private readonly GlancesStandIn standIn = new();

    public static Uri RealServer(string variable) => new(Environment.GetEnvironmentVariable(variable)
        ?? throw new InvalidOperationException($"{variable} is not set. Run tests/run, which starts the servers."));

    [Theory]
    [InlineData("SCITS_GLANCES_URL")]
    [InlineData("SCITS_GLANCES3_URL")]
    public async Task A_real_Glances_gives_every_figure(string variable)
    {
        using var glances = new GlancesClient(RealServer(variable), Patience);
        long before = Micros.Now;
        SystemSample sample = null!;

        // The first answer of a fresh server has no rates.
        await Eventually.TrueAsync(
            async () =>
            {
                sample = await glances.SampleAsync(default);
                return typeof(SystemSample).GetProperties().All(figure => figure.GetValue(sample) is not null);
            },
            () => $"Figures are missing: {sample}");

        Assert.InRange(sample.Time, before, Micros.Now);
        Assert.InRange(sample.CpuUserPercent!.Value + sample.CpuSystemPercent!.Value, 0, 101);
        Assert.InRange(sample.MemoryUsedBytes!.Value, 1e7, sample.MemoryTotalBytes!.Value);
        Assert.True(sample.ContextSwitchesPerSecond > 0 && sample.NetworkReceivedBytesPerSecond > 0, $"{sample}");
    }

    [Theory]
    [InlineData("sda sda1 sda2 dm-0 md0 loop0 zram0", 1)]
    [InlineData("nvme0n1 nvme0n1p1 nvme0n10 sda sdaa", 4)]
    [InlineData("xvda1 xvda2", 2)]
    public async Task Each_disk_is_counted_once(string names, int disks)
    {
        standIn.Answers["diskio"] = Devices("disk_name", names, "write_bytes");

        Assert.Equal(disks * 50, (await SampleAsync()).DiskWriteBytesPerSecond);
    }

    [Fact]
    public async Task Bridges_and_VLANs_do_not_count_traffic_again()
    {
        standIn.Answers["network"] = Devices("interface_name", "lo eth0 eth0.7 docker0 veth12ab bond0", "bytes_sent");

        Assert.Equal(2 * 50, (await SampleAsync()).NetworkSentBytesPerSecond);
    }

    [Theory]
    [InlineData("""{"ctx_switches": 9e12, "read_bytes": 9e12, "bytes_recv": 9e12}""")]
    [InlineData("""{"ctx_switches": -9e12, "read_bytes": -9e12, "bytes_recv": -9e12, "time_since_update": 1}""")]
    [InlineData("""{"ctx_switches": 5, "read_bytes": 5, "bytes_recv": 5, "time_since_update": 0}""")]
    [InlineData(
        """{"ctx_switches": "5", "read_bytes": null, "bytes_recv": 1e999, "time_since_update": 1, "user": 0, "idle": 0}""")]
    public async Task A_first_answer_a_reset_or_nonsense_gives_no_figure_and_no_spike(string counters)
    {
        standIn.Answers["cpu"] = counters;
        standIn.Answers["diskio"] = standIn.Answers["network"] = $"[{counters}]";

        SystemSample sample = await SampleAsync();

        Assert.Equal(
            new SystemSample { Time = sample.Time, Seconds = sample.Seconds, MemoryTotalBytes = 100, MemoryUsedBytes = 25 },
            sample);
    }

    [Fact]
    public async Task A_reset_just_after_connecting_is_only_a_missed_sample()
    {
        using var glances = new GlancesClient(standIn.Url, Patience, new ResetAfterConnecting());

        Assert.Contains(
            "cannot be reached", (await Assert.ThrowsAsync<GlancesException>(() => glances.SampleAsync(default))).Message);
    }

    [Fact]
    public async Task A_password_is_sent_as_Basic_authentication_and_never_repeated()
    {
        standIn.Status = HttpStatusCode.Unauthorized;

        string message = await FailureAsync(new Uri($"http://ann:s%40cret@{standIn.Url.Authority}/?key=cret"));

        Assert.Contains($"Authorization: Basic {Convert.ToBase64String("ann:s@cret"u8)}", standIn.Headers);
        Assert.Contains("refused the login", message);
        Assert.DoesNotContain("cret", message);
    }

    [Theory]
    [InlineData("<html>", "did not answer with JSON")]
    [InlineData("[]", "reports neither CPU nor memory")]
    [InlineData(null, "too large")]
    public async Task An_answer_that_is_not_from_Glances_is_explained(string? answer, string words)
    {
        standIn.Answers["mem"] = answer ?? new string(' ', 3_000_000);

        Assert.Contains(words, await FailureAsync(standIn.Url));
    }

    [Theory]
    [InlineData(HttpStatusCode.NotFound, "neither API 3 nor API 4")]
    [InlineData(HttpStatusCode.Found, "HTTP status 302")]
    public async Task Another_web_server_is_explained(HttpStatusCode status, string words)
    {
        standIn.Status = status;

        Assert.Contains(words, await FailureAsync(standIn.Url));
    }

    [Fact]
    public async Task A_frozen_Glances_times_out()
    {
        using var proxy = new FaultyProxy(standIn.Url.Port);
        proxy.Stall();

        Assert.Contains(
            "did not answer in time",
            await FailureAsync(new Uri($"http://127.0.0.1:{proxy.Port}"), TimeSpan.FromMilliseconds(100)));
    }

    public void Dispose() => standIn.Dispose();

    /// <summary>Each device counted 100 in two seconds.</summary>
    private static string Devices(string key, string names, string counter) => JsonSerializer.Serialize(
        names.Split(' ')
            .Select(name => new Dictionary<string, object> { [key] = name, [counter] = 100, ["time_since_update"] = 2 }));

    private static async Task<string> FailureAsync(Uri url, TimeSpan? timeout = null)
    {
        using var glances = new GlancesClient(url, timeout ?? Patience);
        return (await Assert.ThrowsAsync<GlancesException>(() => glances.SampleAsync(default))).Message;
    }

    private async Task<SystemSample> SampleAsync()
    {
        using var glances = new GlancesClient(standIn.Url, Patience);
        return await glances.SampleAsync(default);
    }

    /// <summary>What .NET's own handler throws then. The moment is too short for a real server to hit on demand.</summary>
    private sealed class ResetAfterConnecting : HttpMessageHandler
    {
        protected override Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken) =>
            throw new SocketException((int)SocketError.NotConnected);
    }
}
