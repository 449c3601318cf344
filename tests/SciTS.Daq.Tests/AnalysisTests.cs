using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace SciTS.Daq.Tests;

/// <summary>Reads a run as its users do, and compares that with what the detector sent.</summary>
public sealed class AnalysisTests
{
    private const string Shape = "--channels 40 --classes 10 --bins 256 --bin-shift 16";

    private const string Waveforms = """
        sent = np.fromfile("raw", dtype="<u2").reshape(100, -1)
        assert np.array_equal(waves["id"], range(100)) and np.array_equal(pulses, sent[7::40, 4:])
        """;

    private const string EventsWithWaves = """
        assert np.array_equal(samples, np.fromfile("raw", dtype=">u2").reshape(100, -1)[:, 8:])
        assert sorted(energies >> 16) == sorted(np.repeat(*np.loadtxt("csv", "i8", delimiter=",", skiprows=1).T[2:]))
        """;

    private const string Events = """
        counts = np.zeros((40, 10, 256))
        np.add.at(counts, (events["channel"], classes, energies >> 16), 1)
        assert same_as_expected(counts, "csv") and np.array_equal(times, 4 * np.arange(21200))
        """;

    [Theory]
    [InlineData("waveform", "--expected-raw raw", "", Waveforms)]
    [InlineData("listwave", "--expected-raw raw --expected-histogram csv", "--byte-order big", EventsWithWaves)]
    [InlineData("listmode", "--expected-histogram csv", "", Events)]
    [InlineData("energy-histo", "--expected-histogram csv", "", "assert same_as_expected(counts, 'csv') and sum(total) == 21200")]
    public async Task The_manuals_python_reads_each_mode(string mode, string expected, string order, string check)
    {
        string data = $"-m {mode} {Shape} {order}";
        using var receiver = new Receiver($"--no-control --buffer 1M {data}");
        await receiver.ReadyAsync();
        await receiver.DetectAsync($"{data} --packets 100 {expected}");
        await receiver.StopAsync();

        string script = $"{Example("## Reading a run")}\n{Example($"### `{mode}`")}\n{check}";
        await Scripts.RunAsync(receiver.Folder.Path, script, receiver.DescriptionPath);

        JsonNode description = receiver.Description();
        Assert.Equal(("closed", mode), ((string?)description["state"], (string?)description["mode"]));
        Assert.Equal(100, description["counts"]!.Count("total_received_packets"));
        Assert.Contains("--buffer", description["options"]!["arguments"]!.AsArray().GetValues<string>());
    }

    [Theory]
    [InlineData("energy-histo")]
    [InlineData("waveform")]
    public async Task Another_opc_ua_client_sees_the_spectrum_during_the_run(string mode)
    {
        const string Data = "--channels 40 --bins 4099 --bin-shift 12";
        using var receiver = new Receiver($"--no-control --buffer 1M -m {mode} {Data}");
        await receiver.ReadyAsync();
        await receiver.DetectAsync($"-m {mode} {Data} --packets 100 --order random --expected-raw raw");

        await Scripts.RunAsync(receiver.Folder.Path, $$"""
            import asyncio
            from asyncua import Client, ua
            is_list = "{{mode}}" != "waveform"
            sent = np.fromfile("raw", dtype="<u2").reshape(-1, 8 if is_list else 1696)
            channels, points = sent[:, 1], ((sent[:, 3] & 255).astype(int) << 16 | sent[:, 2]) >> 15

            async def look():
                async with Client("opc.tcp://127.0.0.1:{{receiver.OpcUaPort}}", timeout=60) as client:
                    namespace = await client.get_namespace_index("urn:scits:daq")
                    async def read(name, part=None):
                        item = ua.ReadValueId(ua.NodeId(f"Spectrum.{name}", namespace), ua.AttributeIds.Value, part)
                        return (await client.uaclient.read(ua.ReadParameters(NodesToRead=[item])))[0].Value.Value
                    while await read("ChannelCounts") != list(np.bincount(channels, minlength=40)):
                        await asyncio.sleep(0.1)
                    assert await read("Seconds") > 0
                    if is_list:
                        assert await read("BinWidth") == 8
                        assert await read("Summed") == list(np.bincount(points, minlength=513))
                        assert await read("ByChannel", "1026:1538") == list(np.bincount(points[channels == 2], minlength=513))
            asyncio.run(asyncio.wait_for(look(), 90))
            """);
    }

    [Fact]
    public async Task Two_receivers_histograms_add_up_even_if_one_has_left_only_a_snapshot()
    {
        const string Data = $"-m energy-histo {Shape}";
        using Receiver closed = new($"--no-control {Data}"), killed = new($"-I 1 {Data}");
        using SlowControl control = await killed.ConnectAsync();
        await control.ExpectAsync("STARTED", "READY");
        await closed.ReadyAsync();
        await closed.DetectAsync($"{Data} --packets 50 --expected-histogram csv");
        await killed.DetectAsync($"{Data} --packets 70 --seed 2 --expected-histogram csv");
        await closed.StopAsync();
        await Eventually.TrueAsync(async () =>
        {
            await control.SnapshotAsync();
            return killed.Description()["counts"]!.Count("total_received_packets") == 70;
        });
        Assert.Equal($"SAVED {killed.Description()["snapshot_file"]}", await control.SnapshotAsync());
        killed.Process.Signal(ChildProcess.SigKill);

        using var folder = new TempFolder();
        Finished merge = (await MergeAsync(folder, closed.DescriptionPath, killed.DescriptionPath)).Expect(0);

        JsonNode sum = JsonNode.Parse(await File.ReadAllTextAsync(merge.Output.TrimEnd()))!;
        string[] expected = [closed.Folder.PathOf("csv"), killed.Folder.PathOf("csv")];
        await Scripts.AssertArrayAsync(folder.Path, (string)sum["numpy_file"]!, expected);
        await Scripts.AssertArrayAsync(folder.Path, (string)sum["numpy_file"]!, (string)sum["histogram_file"]!);
        Assert.Equal((120, true), (sum["counts"]!.Count("total_received_packets"), (bool)sum["lost_data"]!));
        Assert.Contains("its last snapshot is added", merge.Errors);
        Assert.Contains("name each run once", (await MergeAsync(folder, merge.Output.TrimEnd(), closed.DescriptionPath)).Errors);
    }

    [Theory]
    [InlineData("\"bin_shift\": 16", "\"bin_shift\": 15", "another --bin-shift")]
    [InlineData("\"format\": 1", "\"format\": 2", "use a newer receiver")]
    [InlineData("\"histogram\":", "\"other\":", "describes no histogram")]
    [InlineData("\"state\":", "state", "line 3")]
    [InlineData(".npy", ".csv", "is cut short or was changed")]
    [InlineData("", "", "name each run once")]
    public async Task Histograms_that_do_not_add_up_are_refused(string text, string changed, string message)
    {
        string first = Path.Combine(Fixture, "tristan-be0-run.json");
        using var folder = new TempFolder();
        string description = (await File.ReadAllTextAsync(first)).Replace("\"tristan-", $"\"{Fixture}/tristan-");
        string second = text == "" ? first : folder.Write("second.json", description.Replace(text, changed));

        Assert.Contains(message, (await MergeAsync(folder, first, second)).Expect(2).Errors);
        Assert.Empty(Directory.GetFiles(folder.Path, "tristan*"));
    }

    [Fact]
    public async Task Runs_that_were_stored_in_format_1_add_up()
    {
        using var folder = new TempFolder();

        (await MergeAsync(folder, Directory.GetFiles(Fixture, "*.json"))).Expect(0);

        await Scripts.AssertArrayAsync(
            folder.Path, Directory.GetFiles(folder.Path, "*.npy").Single(), Directory.GetFiles(Fixture, "*.csv"));
    }

    private static string Fixture => Repository.PathOf("tests/SciTS.Daq.Tests/Fixtures/run-format-1");

    private static Task<Finished> MergeAsync(TempFolder folder, params string[] runs) =>
        Programs.RunAsync("scits-receiver", $"merge {string.Join(' ', runs)} -P {folder.Path}");

    private static string Example(string heading)
    {
        string manual = File.ReadAllText(Repository.PathOf("docs/receiver-files.md"));
        Match example = Regex.Match(manual, $"\n{Regex.Escape(heading)}\n.*?```python\n(.*?)```", RegexOptions.Singleline);
        Assert.True(example.Success, $"The manual has no example under {heading}.");
        return example.Groups[1].Value;
    }
}
