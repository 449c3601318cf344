using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

/// <summary>Where nothing may be lost, the rings hold the whole run, so that a slow machine changes nothing.</summary>
public sealed class XdpTests(Veth veth) : IClassFixture<Veth>
{
    // So many flows that they cannot all hash to one queue.
    private const string Tiles = "-a 5001-5032";

    [Fact]
    public async Task A_million_events_on_two_queues_give_exactly_the_expected_histogram()
    {
        const string Data = $"{Tiles} -m energy-histo --bins 4096 --bin-shift 12";
        using Receiver receiver = veth.StartReceiver($"--backend xdp -q 0-1 --ring-size 8192 {Data}");
        await receiver.ReadyAsync();

        await veth.DetectAsync(receiver, $"{Data} --packets 4717 --rate 0 --order random --expected-histogram expected.csv");
        JsonNode report = await receiver.StopAsync();

        Assert.Equal("native-copy", (string?)report["backend"]);
        Assert.Equal(1_000_004, report.Count("total_received_events"));
        Assert.Equal(0, report.Count("sequence_gaps"));
        Assert.Matches(@"\nPackets +4717 +[1-9]\d* +[1-9]\d*\n", receiver.Process.Errors);
        receiver.AssertSameFiles("expected.csv", report["histogram_file"]);
    }

    [Fact]
    public async Task Waveforms_come_out_byte_for_byte_while_other_traffic_reaches_the_kernel()
    {
        using Receiver receiver = veth.StartReceiver($"--backend xdp -q 0-1 {Tiles} -w -G --buffer 32M -l");
        using Receiver bystander = veth.StartReceiver("--backend socket --port 5000 -s 64 --buffer 1M");
        await receiver.ReadyAsync();
        await bystander.ReadyAsync();

        await veth.DetectAsync(receiver, $"{Tiles} --packets 3000 --rate 0 --expected-raw expected.bin");
        await veth.DetectAsync(bystander, "-a 5033 -s 64 --packets 50 --expected-raw expected.bin");
        JsonNode report = await receiver.StopAsync();

        Assert.Equal(ByTile(receiver.Read("expected.bin")), ByTile(receiver.Read(report["raw_file"])));
        Assert.Equal((3000, 0), (report.Count("total_received_packets"), report.Count("invalid_packets")));
        bystander.AssertSameFiles("expected.bin", (await bystander.StopAsync())["raw_file"]);
        string[] latencies = await File.ReadAllLinesAsync(receiver.Folder.PathOf("latency-stats.csv"));
        Assert.Equal("Worker,Type,Value,Count", latencies[0]);
        Assert.Equal(
            ["0,Queuing", "0,Processing", "1,Queuing", "1,Processing"],
            latencies[1..].Select(line => string.Join(',', line.Split(',')[..2])).Distinct());

        // Two queues may interleave, but each tile's packets keep their order. The default 1512 channels are shared evenly.
        static IEnumerable<string> ByTile(byte[] raw) =>
            raw.Chunk(3392).OrderBy(packet => ((BitConverter.ToUInt16(packet, 2) * 32) + 31) / 1512).Select(Convert.ToHexString);
    }

    [Theory]
    [InlineData("--backend xdp -q 0-1", "lost_packets")]
    [InlineData("--backend xdp -q 1", "lost_unbound_queue")]
    [InlineData("--backend socket -q 0-1", "lost_socket_full")]
    public async Task Under_overload_sent_equals_received_plus_the_counted_drops(string source, string cause)
    {
        const string Data = $"{Tiles} -m listmode -s 320 --bins 16";
        using Receiver receiver = veth.StartReceiver($"{source} {Data} --ring-size 256 --buffer 32M");
        await receiver.ReadyAsync();

        const string Flood = $"{Data} --packets 20000 --rate 0 --short 0.1";
        JsonNode first = await receiver.FrozenDuringAsync(() => veth.DetectAsync(receiver, Flood));
        JsonNode second = await veth.DetectAsync(receiver, Flood);
        JsonNode report = await receiver.StopAsync();

        long received = report.Count("total_received_packets");
        Assert.All(
            [received, report.Count(cause), report.Count("invalid_too_short")],
            count => Assert.True(count > 0, report.ToJsonString()));
        Assert.Equal(
            first.Count("packets") + second.Count("packets"),
            received + report.Count("invalid_packets") + report.Count("lost_packets"));
        Assert.Equal(received * 320, receiver.Read(report["raw_file"]).Length);
        Assert.Contains("LOSS (Lost/", receiver.Process.Errors);
    }

    [Fact]
    public async Task Oversized_and_fragmented_packets_are_counted_and_the_run_goes_on()
    {
        using Receiver receiver = veth.StartReceiver("--backend xdp -q 0-1 -a 5001 -s 1000 --buffer 1M");
        await receiver.ReadyAsync();

        await veth.DetectAsync(receiver, "-a 5001 --packets 3 -s 1001");
        await veth.DetectAsync(receiver, "-a 5001 --packets 5 -s 9000");
        await veth.DetectAsync(receiver, "-a 5001 --packets 7 -s 1000 --expected-raw expected.bin");
        JsonNode report = await receiver.StopAsync();

        Assert.Equal((3, 5), (report.Count("invalid_oversized"), report.Count("invalid_fragmented")));
        receiver.AssertSameFiles("expected.bin", report["raw_file"]);
    }
}
