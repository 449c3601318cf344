using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

/// <summary>Each way to lose data, between two network namespaces. The receiver must speak up while the run goes on.</summary>
public sealed class LossTests(Veth veth) : IClassFixture<Veth>, IAsyncLifetime
{
    private const string Xdp = "--backend xdp -q 0-1 -a 5001 --ring-size 512";
    private const string Lists = "-m energy-histo --channels 4 --bins 16 --bin-shift 20";

    private VethEnd Receiving => veth.Pair.Receiving;

    private VethEnd Sending => veth.Pair.Sending;

    public async Task InitializeAsync()
    {
        await Receiving.SetMtuAsync(3498);
        await Sending.SetMtuAsync(3498);
    }

    public Task DisposeAsync() => Task.CompletedTask;

    [Fact]
    public async Task An_mtu_that_no_waveform_fits_is_refused_before_ready()
    {
        await Receiving.SetMtuAsync(1500);
        await Sending.SetMtuAsync(1500);
        using Receiver receiver = veth.StartReceiver($"{Xdp} --buffer 1M");

        string errors = (await receiver.Process.FinishAsync()).Expect(1).Errors;

        Assert.Contains("MTU of 1500, but payloads of 3392 bytes need 3420; run `ip link set rx0 mtu 3420`", errors);
        Assert.DoesNotContain("READY", errors);
        Assert.Empty(Directory.GetFiles(receiver.Folder.Path));
    }

    [Theory]
    [InlineData(1500, Xdp, "invalid_fragmented", "payloads of 3392 bytes come in fragments; raise the MTU to 3420")]
    [InlineData(3498, "--backend generic -a 5001", "interface_drops", "rx0 drops frames")]
    [InlineData(3498, "--backend socket", "interface_drops", "its MTU is 1500 and must be 3420")]
    public async Task Lists_that_exceed_the_mtu_are_a_loss(int sendersMtu, string source, string count, string message)
    {
        await Receiving.SetMtuAsync(1500);
        await Sending.SetMtuAsync(sendersMtu);
        using Receiver receiver = veth.StartReceiver($"{source} {Lists}");

        await LosesEverythingAsync(receiver, $"-a 5001 {Lists}", count, message);

        Assert.Matches("(?s)WARNING: rx0 has an MTU of 1500.*READY", receiver.Process.Errors);
    }

    [Theory]
    [InlineData(Xdp, "-a 6001", "wrong_source_port", "packets come from port 6001, outside --source-ports 5001-5001")]
    [InlineData("--backend socket -a 5001", "-a 6001", "wrong_source_port", "packets come from port 6001")]
    [InlineData(Xdp, "-a 5001 -s 1000", "invalid_too_short", "a payload of 1000 bytes came, but --payload-size is 3392")]
    [InlineData(Xdp, "-a 5001 -s 3400", "invalid_oversized", "a payload of 3400 bytes came")]
    [InlineData("--backend socket", "-s 9000", "invalid_oversized", "give -s 9000")]
    public async Task A_wrong_port_or_size_is_named(string source, string detector, string count, string message)
    {
        using Receiver receiver = veth.StartReceiver($"{source} --buffer 1M");

        await LosesEverythingAsync(receiver, detector, count, message);
    }

    [Fact]
    public async Task Other_traffic_is_no_loss()
    {
        using Receiver receiver = veth.StartReceiver($"{Xdp} {Lists} --fail-on-loss");
        await receiver.ReadyAsync();

        await veth.DetectAsync(receiver, "-a 6001 -s 100 --packets 5");
        await veth.DetectAsync(receiver, $"-a 5001 {Lists} --packets 5");

        Assert.False((bool)(await receiver.StopAsync())["lost_data"]!);
        Assert.DoesNotMatch("LOSS|WARNING", receiver.Process.Errors);
    }

    [Theory]
    [InlineData("", 0)]
    [InlineData("--fail-on-loss", 1)]
    public async Task A_queue_without_a_worker_is_named_before_and_during_the_run(string strictness, int exitCode)
    {
        const string Data = "-a 5001-5032 -m energy-histo --bins 16 --bin-shift 20";
        using Receiver receiver = veth.StartReceiver($"--backend xdp -q 0 --ring-size 512 {Data} {strictness}");
        await receiver.ReadyAsync();
        Assert.Contains("rx0 has 2 queues and --queues names 1", receiver.Process.Errors);

        await veth.DetectAsync(receiver, $"{Data} --packets 64");
        await receiver.SaysAsync("LOSS (Lost/UnboundQueue): packets come on queue 1");
        JsonNode report = await receiver.StopAsync(exitCode);

        Assert.True((bool)report["lost_data"]!);
        Assert.Contains($"lost data: LostPackets {64 - report.Count("total_received_packets")}", receiver.Process.Errors);
    }

    [Fact]
    public async Task A_buffer_that_overflows_fails_the_run_and_marks_the_file()
    {
        using Receiver receiver = veth.StartReceiver($"{Xdp} --buffer 64K");
        await receiver.ReadyAsync();

        await receiver.FrozenDuringAsync(() => veth.DetectAsync(receiver, "-a 5001 --packets 500 --rate 0"));
        await receiver.SaysAsync("raise --buffer");
        JsonNode report = await receiver.StopAsync(exitCode: 1);

        Assert.EndsWith(".bin.incomplete", (string?)report["raw_file"]);
        Assert.Contains($"lacks {500 - (receiver.Read(report["raw_file"]).Length / 3392)} of 500", (string?)report["error"]);
    }

    [Theory]
    [InlineData("env")]
    [InlineData("setpriv --bounding-set=-all --inh-caps=-all")]
    public async Task A_second_receiver_on_a_busy_queue_is_refused(string wrapper)
    {
        using Receiver first = veth.StartReceiver($"{Xdp} {Lists}");
        await first.ReadyAsync();
        using Receiver second = veth.StartReceiver($"-a 5001 --port 5000 --ring-size 64 {Lists}", wrapper.Split(' '));

        string errors = (await second.Process.FinishAsync()).Expect(1).Errors;

        Assert.Contains("Sockets would get nothing that the XDP program on rx0 takes", errors);
        Assert.DoesNotContain("READY", errors);
        await veth.DetectAsync(first, $"-a 5001 {Lists} --packets 5");
        Assert.Equal(5, (await first.StopAsync()).Count("total_received_packets"));
    }

    [Fact]
    public async Task A_buffer_that_is_smaller_than_the_duration_needs_is_said()
    {
        // The histogram is too large, so that the run ends before it takes an eighth of this machine's memory.
        using Receiver receiver = veth.StartReceiver(
            $"{Xdp} -m listmode -d 100000000 --raw-limit 1000T --channels 65536 --bins 16777216");

        Assert.Contains("an eighth of the memory", (await receiver.Process.FinishAsync()).Expect(2).Errors);
    }

    [Fact]
    public async Task Bins_that_cover_half_the_energies_are_named_before_and_during_the_run()
    {
        const string Data = "-m energy-histo --channels 1 --classes 1";
        using Receiver receiver = veth.StartReceiver($"{Xdp} {Data} --bins 32768");
        await receiver.ReadyAsync();
        Assert.Contains("--bin-shift 9 makes room for all", receiver.Process.Errors);

        await veth.DetectAsync(receiver, $"-a 5001 {Data} --packets 10");

        await receiver.SaysAsync("LOSS (Skipped/BadEnergy): events have an energy beyond the last bin; give --bin-shift 9");
    }

    [Fact]
    public async Task An_unknown_command_is_answered()
    {
        using var receiver = new Receiver($"-i rx0 {Xdp} {Lists} --control-host {Receiving.Address}", Receiving.Wrapper);
        await receiver.SaysAsync("waiting");

        Finished client = await Sending.RunAsync(
            null, "bash", "-c", $"exec 3<>/dev/tcp/{Receiving.Address}/{receiver.ControlPort}; echo STATUS >&3; head -n 3 <&3");

        Assert.Equal("STARTED\nREADY\nUNKNOWN command; send QUERY, SNAPSHOT or CLOSE\n", client.Output);
    }

    [Theory]
    [InlineData("listmode")]
    [InlineData("waveform")]
    public async Task Late_and_repeated_packets_and_a_restart_are_no_loss(string mode)
    {
        string data = $"-m {mode} --channels 4 --bins 16 --bin-shift 20";
        using Receiver receiver = veth.StartReceiver($"{Xdp} {data} --buffer 4M --fail-on-loss");
        await receiver.ReadyAsync();
        await Programs.DetectAsync($"{data} --packets 200 --expected-raw raw", receiver.Folder.Path, Sending.Wrapper);

        await Sending.RunAsync(receiver.Folder.Path, Python.Program, "-c", $"""
            import socket
            raw, tile = open("raw", "rb").read(), socket.socket(type=socket.SOCK_DGRAM)
            tile.bind(("", 5001))
            for packet in [*range(5), *range(6, 16), 5, 12, *range(16, 200), *range(50)]:
                tile.sendto(raw[packet * 3392:][:3392], ("{Receiving.Address}", 5000))
            """);
        JsonNode report = await receiver.StopAsync();

        Assert.Equal((251, 0), (report.Count("total_received_packets"), report.Count("sequence_missing_events")));
        Assert.True(report.Count("sequence_out_of_order") >= 2);
        Assert.DoesNotContain("LOSS", receiver.Process.Errors);
    }

    [Fact]
    public async Task A_gap_is_told_during_the_run_though_no_more_packets_come()
    {
        using Receiver receiver = veth.StartReceiver($"{Xdp} {Lists}");
        await receiver.ReadyAsync();

        JsonNode sent = await veth.DetectAsync(
            receiver, $"-a 5001 {Lists} --packets 30 --skip 1 --burst-first 0.01 --burst-every 1 --burst-length 0.005");
        await receiver.SaysAsync("LOSS (Sequence/MissingEvents)");

        Assert.Equal(sent.Count("skipped_packets") * 212, (await receiver.StopAsync()).Count("sequence_missing_events"));
    }

    private async Task LosesEverythingAsync(Receiver receiver, string detector, string count, string message)
    {
        await receiver.ReadyAsync();
        await veth.DetectAsync(receiver, $"{detector} --packets 20");
        await receiver.SaysAsync(message);
        JsonNode report = await receiver.StopAsync(exitCode: 1);

        Assert.Equal((0, 20), (report.Count("total_received_packets"), report.Count(count)));
        Assert.Single(receiver.Process.Errors.Split('\n'), line => line.Contains("LOSS (", StringComparison.Ordinal));
    }
}
