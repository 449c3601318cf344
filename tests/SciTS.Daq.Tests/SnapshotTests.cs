using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

/// <summary>What is left of the histogram after a crash or a full disk, between two network namespaces.</summary>
public sealed class SnapshotTests(Veth veth) : IClassFixture<Veth>
{
    private const string Data = "-a 5001 -m listmode --channels 40 --classes 10 --bins 256 --bin-shift 16";
    private const string Source = $"--backend xdp -q 0-1 --buffer 16M {Data}";
    private const int SigUsr1 = 10;

    [Fact]
    public async Task Sigkill_leaves_the_last_periodic_snapshot_and_no_torn_file_under_a_final_name()
    {
        using Receiver receiver = veth.StartReceiver($"{Source} --snapshot-every 0.2");
        await receiver.ReadyAsync();
        await veth.DetectAsync(receiver, $"{Data} --packets 500 --expected-histogram expected");

        // The snapshot that is under way may have begun too early. The one after it has not.
        await Eventually.TrueAsync(() => receiver.Description()["counts"]!.Count("total_received_packets") == 500);
        double seen = (double)receiver.Description()["seconds"]!;
        await Eventually.TrueAsync(() => (double)receiver.Description()["seconds"]! > seen);
        receiver.Process.Signal(ChildProcess.SigKill);
        await receiver.Process.FinishAsync();

        JsonNode description = receiver.Description();
        string snapshot = (string)description["snapshot_file"]!;
        await Scripts.AssertArrayAsync(receiver.Folder.Path, snapshot, "expected");
        Assert.Equal("running", (string?)description["state"]);
        Assert.Equal(
            [receiver.DescriptionPath, receiver.Folder.PathOf(snapshot)],
            Directory.GetFiles(receiver.Folder.Path, "tristan*").Where(path => Path.GetExtension(path) != ".incomplete").Order());
    }

    [Fact]
    public async Task Snapshots_during_a_run_change_nothing_in_its_files_and_go_at_its_end()
    {
        using Receiver receiver = veth.StartReceiver($"{Source} --snapshot-every 0 --fail-on-loss");
        await receiver.ReadyAsync();

        Task sending = veth.DetectAsync(receiver, $"{Data} --packets 1000 --expected-histogram expected --expected-raw raw");
        await Eventually.TrueAsync(() =>
        {
            receiver.Process.Signal(SigUsr1);
            return sending.IsCompleted;
        });
        await sending;
        await receiver.SaysAsync("SAVED tristan-be0-snapshot-");
        JsonNode report = await receiver.StopAsync();

        receiver.AssertSameFiles("expected", report["histogram_file"]);
        receiver.AssertSameFiles("raw", report["raw_file"]);
        Assert.Equal(
            [".bin", ".csv", ".json", ".npy"],
            Directory.GetFiles(receiver.Folder.Path, "tristan*").Select(Path.GetExtension).Order());
    }

    [Theory]
    [InlineData("--spare-directory spare", "spare")]
    [InlineData("", "")]
    public async Task A_full_disk_sends_the_histogram_to_another_folder(string option, string folder)
    {
        const string Histogram = $"{Data} -m energy-histo";
        using Receiver receiver = veth.StartReceiver(
            $"{Source} {Histogram} -P tiny {option}",
            "sh", "-c", "mkdir tiny spare && mount -t tmpfs -o size=64k none tiny && exec \"$@\"", "sh");
        await receiver.ReadyAsync();
        await veth.DetectAsync(receiver, $"{Histogram} --packets 200 --expected-histogram expected");
        receiver.Process.Signal(SigUsr1);
        await receiver.SaysAsync("a snapshot failed");

        JsonNode report = await receiver.StopAsync(exitCode: 1);

        string array = (string)report["numpy_file"]!;
        Assert.Equal(receiver.Folder.PathOf(folder), Path.GetDirectoryName(array));
        Assert.Contains($"It is saved as {array} instead", (string?)report["error"]);
        Assert.Equal(1, report.Count("failed_snapshots"));
        await Scripts.AssertArrayAsync(receiver.Folder.Path, array, "expected");
        receiver.AssertSameFiles("expected", report["histogram_file"]);
    }
}
