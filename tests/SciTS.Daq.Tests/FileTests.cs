using System.Globalization;
using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

public sealed class FileTests
{
    private static readonly string[] OnATinyDisk =
        ["unshare", "--mount", "sh", "-c", "mkdir tiny && mount -t tmpfs -o size=64k none tiny && exec \"$@\"", "sh"];

    [Theory]
    [InlineData("waveform", "raw_file")]
    [InlineData("energy-histo", "histogram_file")]
    public async Task A_full_disk_is_an_error_and_marks_the_file(string mode, string file)
    {
        using var receiver = new Receiver($"-m {mode} --bins 64 --buffer 1M -P tiny", OnATinyDisk);
        using SlowControl control = await receiver.ConnectAsync();
        await control.ExpectAsync("STARTED", "READY");

        await receiver.DetectAsync($"-m {mode} --bins 64 --packets 100");
        if (file == "histogram_file")
        {
            control.Send("CLOSE"); // Raw data ends the run by itself.
        }

        await control.ExpectAsync("ERROR");
        JsonNode report = JsonNode.Parse(await control.ReadToEndAsync())!;
        Assert.EndsWith(".incomplete", (string?)report[file], StringComparison.Ordinal);
        Assert.Contains("No space left on device", (string?)report["error"], StringComparison.Ordinal);
        Assert.Equal(
            file == "raw_file" ? report.Count("total_received_bytes") : 0,
            report.Count("saved_bytes") + report.Count("unwritten_bytes"));
        (await receiver.Process.FinishAsync()).Expect(1);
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
