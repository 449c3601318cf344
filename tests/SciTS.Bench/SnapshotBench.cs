using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace SciTS.Bench;

/// <summary>The receiver at its lossless rate on a veth pair, with and without snapshots. Needs root.</summary>
internal static class SnapshotBench
{
    /// <summary>A histogram of 297 MB, filled all over.</summary>
    private const string Data = "-a 5001 -m energy-histo --bins 8192 --bin-shift 11";

    private const int TrialSeconds = 5;
    private const int Rounds = 3;
    private const int MostSteps = 10;
    private const double StepDown = 0.8;
    private const int CrashInterval = 4;
    private const int Crashes = 4;
    private const int NumpyHeaderBytes = 128;
    private const int SigUsr1 = 10;

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        using var veth = new VethPair();
        await veth.JoinedAsync();
        try
        {
            await MeasureLossAsync(veth, scoreboard);
            await MeasureCrashesAsync(veth, scoreboard);
        }
        finally
        {
            await veth.RemoveAsync();
        }
    }

    private static async Task MeasureLossAsync(VethPair veth, Scoreboard scoreboard)
    {
        double rate = await LosslessRateAsync(veth);
        List<Trial> with = [], without = [];
        for (int round = 0; round < Rounds; round++)
        {
            with.Add(await TryAsync(veth, rate, snapshotEvery: 1));
            without.Add(await TryAsync(veth, rate, snapshotEvery: 0));
        }

        scoreboard.AtMost(
            0, "snapshots: packets lost at the lossless rate", with.Sum(trial => trial.Lost),
            $"of {with.Sum(trial => trial.Sent)} at {Rate(with) / 1000:0} kpackets/s; "
            + $"without snapshots {without.Sum(trial => trial.Lost)} at {Rate(without) / 1000:0}");
        scoreboard.AtLeast(1, "snapshots: the fewest in a trial", with.Min(trial => trial.Snapshots));

        static double Rate(List<Trial> trials) => Scoreboard.Median(trials.Select(trial => trial.Rate));
    }

    private static async Task MeasureCrashesAsync(VethPair veth, Scoreboard scoreboard)
    {
        double worst = 0;
        for (int crash = 0; crash < Crashes; crash++)
        {
            // Spread over an interval, so that one comes shortly before a snapshot is done.
            worst = Math.Max(worst, await SecondsLostAsync(veth, CrashInterval * (1 + ((double)crash / Crashes))));
        }

        scoreboard.AtMost(
            1, "snapshots: the cost of SIGKILL / the interval", worst / CrashInterval, $"the worst of {Crashes}: {worst:0.00} s");
    }

    private static async Task<double> SecondsLostAsync(VethPair veth, double killAfterSeconds)
    {
        using var folder = new TempFolder();
        using ChildProcess receiver = await StartReceiverAsync(veth, folder, CrashInterval);
        using ChildProcess detector = veth.Sending.Start(folder.Path, DetectorCommand(veth, "--rate 10000"));
        await Task.Delay(TimeSpan.FromSeconds(killAfterSeconds));
        receiver.Signal(ChildProcess.SigKill);
        detector.Signal(ChildProcess.SigTerm);

        JsonNode sent = JsonNode.Parse((await detector.FinishAsync()).Expect(0).Output)!;
        long saved = Directory.GetFiles(folder.Path, "*-snapshot-*.npy").Sum(EventsIn);
        return (double)sent["seconds"]! * (1 - (saved / (double)sent["events"]!));
    }

    private static long EventsIn(string snapshot)
    {
        long events = 0;
        foreach (uint count in MemoryMarshal.Cast<byte, uint>(File.ReadAllBytes(snapshot).AsSpan(NumpyHeaderBytes)))
        {
            events += count;
        }

        return events;
    }

    /// <summary>Steps down from the sender's full speed until every round without snapshots loses nothing.</summary>
    private static async Task<double> LosslessRateAsync(VethPair veth)
    {
        double rate = (await TryAsync(veth, rate: 0, snapshotEvery: 0)).Rate;
        for (int steps = 0, passed = 0; steps < MostSteps;)
        {
            if ((await TryAsync(veth, rate, snapshotEvery: 0)).Lost > 0)
            {
                (rate, steps, passed) = (rate * StepDown, steps + 1, 0);
            }
            else if (++passed == Rounds)
            {
                return rate;
            }
        }

        throw new InvalidOperationException($"Even {rate / StepDown:0} packets a second lose some; use a quiet machine.");
    }

    private static async Task<Trial> TryAsync(VethPair veth, double rate, int snapshotEvery)
    {
        using var folder = new TempFolder();
        using ChildProcess receiver = await StartReceiverAsync(veth, folder, snapshotEvery);
        string[] send = DetectorCommand(veth, $"--rate {rate:0} --duration {TrialSeconds}");
        JsonNode sent = JsonNode.Parse((await veth.Sending.RunAsync(folder.Path, send)).Output)!;
        long snapshots = Count("snapshots");

        // A snapshot gives the last counts much sooner than the run's end, with its CSV, would.
        receiver.Signal(SigUsr1);
        await receiver.SaysAsync("SAVED");
        long packets = (long)sent["packets"]!;
        return new Trial(packets, packets - Count("total_received_packets"), packets / (double)sent["seconds"]!, snapshots);

        long Count(string key) =>
            (long)JsonNode.Parse(File.ReadAllText(Directory.GetFiles(folder.Path, "*.json").Single()))!["counts"]![key]!;
    }

    private static async Task<ChildProcess> StartReceiverAsync(VethPair veth, TempFolder folder, int snapshotEvery)
    {
        string options = $"-i {veth.Receiving.Interface} -q 0-1 --backend xdp --no-pin --no-control";
        ChildProcess receiver =
            veth.Receiving.Start(folder.Path, Command("scits-receiver", $"{options} --snapshot-every {snapshotEvery}"));
        await receiver.SaysAsync("READY");
        return receiver;
    }

    private static string[] DetectorCommand(VethPair veth, string options) =>
        Command("scits-detector", $"--to {veth.Receiving.Address} --order random {options}");

    private static string[] Command(string program, string options) =>
        [NativePrograms.PathOf(program), .. $"{Data} {options}".Split(' ')];

    private sealed record Trial(long Sent, long Lost, double Rate, long Snapshots);
}
