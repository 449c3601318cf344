using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

public sealed class ControlTests
{
    private const string Small = "-s 64 --buffer 1M";

    [Fact]
    public async Task A_slow_control_system_takes_a_run_from_start_to_report()
    {
        using var receiver = new Receiver(Small);
        await receiver.SaysAsync("waiting");
        Assert.Empty(Directory.GetFiles(receiver.Folder.Path));
        using SlowControl control = await receiver.ConnectAsync();
        await control.ExpectAsync("STARTED", "READY");
        control.Send("HELLO\nQUERYQUERY\nQU");
        await control.ExpectAsync("UNKNOWN command; send QUERY, SNAPSHOT or CLOSE", "READY", "READY");
        control.Send("ERY");
        await control.ExpectAsync("READY");

        // The packets still wait in the socket when CLOSE comes.
        await receiver.FrozenDuringAsync(async () =>
        {
            JsonNode sent = await receiver.DetectAsync("-s 64 --packets 100 --expected-raw raw");
            control.Send("CLOSE" + new string('\n', 10_000));
            return sent;
        });
        await control.ExpectAsync("CLOSED");
        string json = await control.ReadToEndAsync();

        Assert.Matches(@"^\{.*""dqdk_runtime_ms"":\d+\.\d\d,.*\}\z", json);
        JsonNode report = JsonNode.Parse(json)!;
        Assert.Equal(
            (100, 100, 6400, "."),
            (report.Count("total_received_packets"), report.Count("total_received_events"), report.Count("total_received_bytes"),
                (string?)report["directory"]));
        receiver.AssertSameFiles("raw", report["raw_file"]);
        Assert.Equal(json + "\n", (await receiver.Process.FinishAsync()).Expect(0).Output);
    }

    [Fact]
    public async Task A_run_outlives_its_client_and_takes_one_client_at_a_time()
    {
        using var receiver = new Receiver(Small);
        using (SlowControl first = await receiver.ConnectAsync())
        {
            await first.ExpectAsync("STARTED", "READY");
            using SlowControl rival = await receiver.ConnectAsync();
            Assert.Empty(await rival.ReadToEndAsync());
            first.Send("CLO");
        }

        await receiver.SaysAsync("hung up");
        await receiver.DetectAsync("-s 64 --packets 100");
        using SlowControl second = await receiver.ConnectAsync();
        second.Send("SE\nQUERY\nCLOSE\n");
        second.StopSending();

        await second.ExpectAsync("STARTED", "READY", "UNKNOWN command; send QUERY, SNAPSHOT or CLOSE", "READY", "CLOSED");
        Assert.Equal(100, JsonNode.Parse(await second.ReadToEndAsync())!.Count("total_received_packets"));
        (await receiver.Process.FinishAsync()).Expect(0);
    }

    [Fact]
    public async Task Sigterm_tells_the_client_as_close_does()
    {
        using var receiver = new Receiver(Small);
        using SlowControl control = await receiver.ConnectAsync();
        await control.ExpectAsync("STARTED", "READY");

        JsonNode report = await receiver.StopAsync();

        await control.ExpectAsync("CLOSED");
        Assert.True(JsonNode.DeepEquals(report, JsonNode.Parse(await control.ReadToEndAsync())));
    }

    [Theory]
    [InlineData("-P no\"such\\folder", "no\"such\\folder")]
    [InlineData("--spare-directory nowhere", "nowhere")]
    [InlineData("-i nosuch0 -a 5001 --backend xdp", "nosuch0")]
    public async Task A_failed_set_up_is_reported_and_leaves_no_file(string options, string named)
    {
        using var receiver = new Receiver($"{Small} {options}");
        using SlowControl control = await receiver.ConnectAsync();

        await control.ExpectAsync("STARTED", "ERROR", "CLOSED");

        Assert.Contains(named, (string?)JsonNode.Parse(await control.ReadToEndAsync())!["error"], StringComparison.Ordinal);
        (await receiver.Process.FinishAsync()).Expect(2);
        Assert.Empty(Directory.GetFiles(receiver.Folder.Path));
    }
}
