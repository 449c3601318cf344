using System.Globalization;
using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

public sealed class FileTests
{
    private static readonly string[] OnATinyDisk =
        ["unshare", "--mount", "sh", "-c", "mkdir tiny && mount -t tmpfs -o size=64k none tiny && exec \"$@\"", "sh"];

    [Fact]
    public async Task A_disk_that_raw_data_fills_ends_the_run_and_marks_the_file()
    {
        using var receiver = new Receiver("--buffer 1M -P tiny", OnATinyDisk);
        using SlowControl control = await receiver.ConnectAsync();
        await control.ExpectAsync("STARTED", "READY");

        await receiver.DetectAsync("--packets 100");

        await control.ExpectAsync("ERROR");
        JsonNode report = JsonNode.Parse(await control.ReadToEndAsync())!;
        Assert.EndsWith(".incomplete", (string?)report["raw_file"], StringComparison.Ordinal);
        Assert.Contains("No space left on device", (string?)report["error"], StringComparison.Ordinal);
        Assert.Equal(report.Count("total_received_bytes"), report.Count("saved_bytes") + report.Count("unwritten_bytes"));
        (await receiver.Process.FinishAsync()).Expect(1);
    }

    [Fact]
    public async Task A_histogram_that_no_folder_takes_stays_marked()
    {
        const string Data = "-m energy-histo --bins 64";
        using var receiver = new Receiver($"--no-control {Data}", "prlimit", "--fsize=20000");
        await receiver.ReadyAsync();
        await receiver.DetectAsync($"{Data} --packets 100");

        JsonNode report = await receiver.StopAsync(exitCode: 1);

        Assert.All(["histogram_file", "numpy_file"], key => Assert.EndsWith(".incomplete", (string?)report[key]));
        Assert.Contains("No other folder could take it", (string?)report["error"], StringComparison.Ordinal);
        Assert.Equal("failed", (string?)receiver.Description()["state"]);
    }

    [Fact]
    public async Task No_file_is_ever_overwritten()
    {
        using var receiver = new Receiver("-m listmode --bins 16 --buffer 1M -l", "env", "TZ=UTC");
        IEnumerable<string> times = Enumerable.Range(0, 300)
            .Select(second => DateTime.UtcNow.AddSeconds(second).ToString("yyyy-MM-dd-HH-mm-ss", CultureInfo.InvariantCulture));
        string[] names =
        [
            "latency-stats.csv",
            .. times.SelectMany(time => new[] { $"tristan-be0-listmode-{time}.bin", $"tristan-be0-histo-{time}.csv" }),
        ];
        string[] earlier = [.. names.Select(name => receiver.Folder.Write(name, "precious"))];
        using SlowControl control = await receiver.ConnectAsync();
        await control.ExpectAsync("STARTED", "READY");

        JsonNode report = await receiver.StopAsync();

        Assert.All(
            ["raw_file", "histogram_file", "latency_file"], key => Assert.Matches(@"-2\.(bin|csv)$", (string?)report[key]));
        Assert.All(earlier, path => Assert.Equal("precious", File.ReadAllText(path)));
    }
}
