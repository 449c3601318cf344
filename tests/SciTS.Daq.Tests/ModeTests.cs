using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

/// <summary>Detector and receiver on loopback.</summary>
public sealed class ModeTests
{
    private const string Shape = "--channels 40 --bins 512";

    [Theory]
    [InlineData("listwave", "-s 101")]
    [InlineData("listwave", "-s 100 -W")]
    [InlineData("listmode", "-s 160 --byte-order big --classes 8 --bin-shift 15")]
    public async Task Files_and_counters_match_what_a_faulty_detector_sent(string mode, string options)
    {
        string data = $"-m {mode} {Shape} {options}";
        using var receiver = new Receiver($"--no-control -I 7 --buffer 1M {data}");
        await receiver.ReadyAsync();

        JsonNode sent = await receiver.DetectAsync(
            $"{data} --tiles 3 --packets 200 --short 0.1 --bad-channel 0.1 --expected-raw raw --expected-histogram histogram");
        JsonNode report = await receiver.StopAsync();

        receiver.AssertSameFiles("raw", report["raw_file"]);
        receiver.AssertSameFiles("histogram", report["histogram_file"]);
        Assert.Matches($@"^tristan-be7-{mode}-\d{{4}}(-\d\d){{5}}\.bin$", (string?)report["raw_file"]);
        Assert.Matches(@"^tristan-be7-histo-\d{4}(-\d\d){5}\.csv$", (string?)report["histogram_file"]);
        Assert.True(sent.Count("short_packets") > 0 && sent.Count("bad_channel_events") > 0);
        Assert.Equal(
            (sent.Count("bytes"), sent.Count("events"), sent.Count("short_packets"), sent.Count("bad_channel_events"), 3),
            (report.Count("total_received_bytes"), report.Count("total_received_events"), report.Count("invalid_too_short"),
                report.Count("skipped_bad_channel"), report.Count("senders")));
    }

    [Fact]
    public async Task An_event_of_the_documented_layout_lands_in_its_bin_of_the_full_histogram()
    {
        using var receiver = new Receiver("--no-control -m energy-histo");
        await receiver.ReadyAsync();

        using var tile = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        byte[] events = Convert.FromHexString("0000E705FFFFFF000501000000000000" + "01000200341200000101000000000000");
        await tile.SendAsync(events, new IPEndPoint(IPAddress.Loopback, receiver.DataPort));
        JsonNode report = await receiver.StopAsync();

        Assert.Equal(
            "Channel,Histo,Energy,Freq\n2,1,18,1\n1511,5,65535,1\n",
            Encoding.ASCII.GetString(receiver.Read(report["histogram_file"])));
        Assert.Empty(Directory.GetFiles(receiver.Folder.Path, "*.bin"));
    }

    [Fact]
    public async Task Packets_skipped_in_bursts_show_as_sequence_gaps()
    {
        const string Data = $"-m energy-histo -s 64 {Shape}";
        using var receiver = new Receiver($"--no-control -q 0-1 {Data}");
        await receiver.ReadyAsync();

        // Packets 96-127 and 224-255.
        JsonNode sent = await receiver.DetectAsync(
            $"{Data} --tiles 2 --rate 1024 --packets 300 --skip 1 --burst-every 0.125 --burst-length 0.03125");
        JsonNode report = await receiver.StopAsync();

        Assert.Equal((236, 64), (sent.Count("packets"), sent.Count("skipped_packets")));
        Assert.Equal(
            (4, 256, 0), (report.Count("sequence_gaps"), report.Count("sequence_missing_events"), report.Count("lost_packets")));
    }

    [Fact]
    public async Task Sockets_need_no_privileges()
    {
        using var receiver = new Receiver(
            "--no-control --backend socket -s 64 --buffer 1M",
            "setpriv", "--bounding-set=-all", "--inh-caps=-all", "prlimit", "--memlock=65536");
        await receiver.ReadyAsync();

        await receiver.DetectAsync("-s 64 --packets 100 --expected-raw raw");

        receiver.AssertSameFiles("raw", (await receiver.StopAsync())["raw_file"]);
    }

    [Fact]
    public async Task The_detectors_data_depends_on_the_seed_and_not_on_the_rate()
    {
        using var folder = new TempFolder();
        using var sink = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        async Task<string> HistogramAsync(string name, string options)
        {
            await Programs.DetectAsync(
                $"--port {((IPEndPoint)sink.Client.LocalEndPoint!).Port} -m listmode -s 32 " +
                "--tiles 3 --packets 200 --order random " +
                $"--expected-histogram {name} {options}",
                folder.Path);
            return await File.ReadAllTextAsync(folder.PathOf(name));
        }

        string first = await HistogramAsync("first", "--rate 0");
        Assert.Equal(first, await HistogramAsync("slower", "--rate 5000"));
        Assert.NotEqual(first, await HistogramAsync("other", "--rate 0 --seed 2"));
    }

    [Theory]
    [InlineData("scits-receiver", "-m wave", "--mode takes waveform, listwave, listmode or energy-histo, not 'wave'")]
    [InlineData("scits-detector", "--tiles 2 -a 5001-5003", "--source-ports must have one port for each of --tiles")]
    public async Task Programs_explain_themselves(string program, string mistake, string message)
    {
        Assert.Contains(message, (await Programs.RunAsync(program, mistake)).Expect(2).Errors, StringComparison.Ordinal);
        Assert.Contains(
            "-m, --mode MODE", (await Programs.RunAsync(program, "--help")).Expect(0).Output, StringComparison.Ordinal);
        Assert.Matches($@"^{program} \d+\.\d+\.\d+", (await Programs.RunAsync(program, "--version")).Expect(0).Output);
    }
}
