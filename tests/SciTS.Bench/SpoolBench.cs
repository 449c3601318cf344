using System.Diagnostics;
using SciTS.Gateway.Spool;

namespace SciTS.Bench;

/// <summary>What a sample costs on its way into the spool and out again, in format 2 and in format 1.</summary>
internal static class SpoolBench
{
    private const int Seconds = 21;
    private const int Rounds = 5;

    public static Task RunAsync(Scoreboard scoreboard)
    {
        foreach (PlantLikeSamples stream in PlantLikeSamples.Typical.Append(PlantLikeSamples.Noise))
        {
            SpoolCommit[] commits = [.. stream.Commits().Take(Seconds * PlantLikeSamples.CommitsASecond).Select(Copy)];
            (Cost Old, Cost New)[] rounds = [.. Enumerable.Range(0, Rounds).Select(_ =>
                (Measure(commits, folder => new PlainSpool(folder)), Measure(commits, folder => new PackedSpool(folder))))];
            Array.ForEach(commits, commit => commit.Dispose());

            double before = Scoreboard.Median(rounds.Select(round => round.Old.Nanoseconds));
            double after = Scoreboard.Median(rounds.Select(round => round.New.Nanoseconds));
            double target = stream == PlantLikeSamples.Noise ? 12 : 8;
            scoreboard.AtMost(target, $"{stream.Name}: bytes", rounds[0].New.Bytes, $"format 1: {rounds[0].Old.Bytes:0.0}");
            scoreboard.AtMost(1, "  CPU, format 2 / format 1", after / before, $"{after:0} / {before:0} ns a sample");
        }

        return Task.CompletedTask;
    }

    private static SpoolCommit Copy(SampleBatch batch)
    {
        var commit = new SpoolCommit();
        for (int i = 0; i < batch.Count; i++)
        {
            commit.Rows.Samples.Add(batch.Times[i], batch.Sensors[i], batch.Values[i]);
        }

        return commit;
    }

    /// <summary>An outage, and then the delivery and removal of its backlog. The bytes are what the file grows by.</summary>
    private static Cost Measure(SpoolCommit[] commits, Func<string, IMeasuredSpool> open)
    {
        using var folder = new TempFolder();
        using IMeasuredSpool spool = open(folder.Path);
        // In the first second every sensor is new, which happens once in a spool's life.
        Array.ForEach(commits[..PlantLikeSamples.CommitsASecond], spool.Write);
        spool.ReadAll();
        commits = commits[PlantLikeSamples.CommitsASecond..];
        long samples = commits.Sum(commit => commit.Rows.Count);
        long bytes = spool.FileSize;

        TimeSpan start = CpuTime();
        Array.ForEach(commits, spool.Write);
        bytes = spool.FileSize - bytes;
        long read = spool.ReadAll();
        spool.RemoveAll();
        TimeSpan cpu = CpuTime() - start;
        return read == samples
            ? new Cost((double)bytes / samples, cpu.TotalNanoseconds / samples)
            : throw new InvalidOperationException($"{samples} samples were written, and {read} were read.");
    }

    private static TimeSpan CpuTime()
    {
        using var process = Process.GetCurrentProcess();
        return process.TotalProcessorTime;
    }

    private sealed record Cost(double Bytes, double Nanoseconds);
}
