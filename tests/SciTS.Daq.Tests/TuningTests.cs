using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

/// <summary>The host check and the rate search, between two network namespaces.</summary>
public sealed class TuningTests(Veth veth) : IClassFixture<Veth>
{
    private const string Short = "--seconds 0.2 --precision 30";

    private VethEnd Receiving => veth.Pair.Receiving;

    private VethEnd Sending => veth.Pair.Sending;

    [Fact]
    public async Task The_host_check_changes_nothing_and_its_command_mends_the_MTU()
    {
        await AtReceiverAsync("ip link set dev rx0 mtu 1500");
        string before = await SettingsAsync();
        string report = await CheckAsync("-q 0");
        Assert.Equal(before, await SettingsAsync());
        Assert.Matches("MEND +Queues +packets may arrive on queue 1,", report);
        Assert.Matches("(MEND|unknown) +Zero copy", report);
        Assert.Matches("unknown +IOMMU", report);

        await AtReceiverAsync(report.Split('\n').First(line => line.Contains("mtu", StringComparison.Ordinal)).Split("sudo ")[1]);
        report = await CheckAsync("-q 0-1");
        Assert.Matches("ok +MTU +3498", report);
        Assert.Matches("ok +Queues", report);

        Task<string> SettingsAsync() => AtReceiverAsync("ip -details link show; ethtool -l rx0; cat /sys/class/net/rx0/gro_*");
        async Task<string> CheckAsync(string options) =>
            (await Programs.RunAsync("scits-receiver", $"--check-host -i rx0 {options}", null, Receiving.Wrapper))
                .Expect(1).Output;
    }

    [Theory]
    [InlineData("scits-receiver", "--check-host", "needs --interface")]
    [InlineData("scits-receiver", "--check-host -i absent0", "there is no interface 'absent0'")]
    [InlineData("scits-rate-search", "", "begin with receive or send")]
    [InlineData("scits-rate-search", "send -s 64,4", "sizes from 8 to 3798, not 4")]
    public async Task A_mistake_is_named(string program, string options, string message) =>
        Assert.Contains(message, (await Programs.RunAsync(program, options, null, Receiving.Wrapper)).Expect(2).Errors);

    [Theory]
    [InlineData("native-copy")]
    [InlineData("socket")]
    public async Task A_search_that_loses_nothing_says_that_its_rate_is_not_the_limit(string backend)
    {
        using ChildProcess receiving = await ReceiveAsync($"-q 0-1 --backend {backend}");
        Finished search = (await SendAsync("-s 64,3392 --threads 2 --max-rate 2000")).Expect(0);
        JsonNode[] results = [.. Lines(search.Output).Select(line => JsonNode.Parse(line)!)];
        Assert.Equal([64, 3392], results.Select(result => result.Count("payload_bytes")));
        Assert.All(results, result => Assert.InRange(result.Count("packets_per_second"), 1, 2020));
        Assert.All(results, result => Assert.Equal(backend, (string?)result["backend"]));
        Assert.All(results, result => Assert.NotEqual("loss", (string?)result["limited_by"]));

        Assert.Contains("need an MTU of 3628", (await SendAsync("-s 3600")).Expect(1).Errors);
        receiving.Signal(ChildProcess.SigTerm);
        (await receiving.FinishAsync()).Expect(0);
    }

    [Fact]
    public async Task A_search_finds_the_limit_of_a_throttled_link()
    {
        // 8 Mbit/s are 1000 frames of 1000 bytes a second. The bucket and the queue let 40 more through in each trial.
        using ChildProcess receiving = await ReceiveAsync("-q 0-1");
        await ShellAsync(Sending, "tc qdisc add dev tx0 root tbf rate 8mbit burst 10000 limit 30000");
        Finished search = await SendAsync("-s 958 --max-rate 16000");
        await ShellAsync(Sending, "tc qdisc delete dev tx0 root");

        JsonNode result = search.Expect(0).Report();
        Assert.Equal("loss", (string?)result["limited_by"]);
        Assert.InRange(result.Count("packets_per_second"), 1, 1300);
    }

    [Fact]
    public async Task A_search_refuses_a_queue_without_a_worker()
    {
        using ChildProcess receiving = await ReceiveAsync("-q 0 -a 5000-5063 --backend native-copy");
        Finished search = (await SendAsync("--max-rate 2000")).Expect(1);
        Assert.Contains("queues that have no worker", search.Errors);
        Assert.Empty(search.Output);
    }

    private static string[] Lines(string text) => text.Split('\n', StringSplitOptions.RemoveEmptyEntries);

    private static async Task<string> ShellAsync(VethEnd end, string command) =>
        (await end.RunAsync(null, "sh", "-c", $"PATH=$PATH:/usr/sbin:/sbin; {command}")).Output;

    private Task<string> AtReceiverAsync(string command) => ShellAsync(Receiving, command);

    private async Task<ChildProcess> ReceiveAsync(string options)
    {
        ChildProcess receiving = Programs.Start(
            "scits-rate-search", $"receive --listen 192.0.2.1 -i rx0 --no-pin {options}", null, Receiving.Wrapper);
        await receiving.SaysAsync("READY");
        return receiving;
    }

    private Task<Finished> SendAsync(string options) =>
        Programs.RunAsync("scits-rate-search", $"send --to 192.0.2.1 {Short} {options}", null, Sending.Wrapper);
}
