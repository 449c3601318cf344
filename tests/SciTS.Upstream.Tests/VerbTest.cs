using System.Collections.Concurrent;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Running;
using SciTS.Benchmark.Upstream;
using SciTS.Benchmark.Upstream.Verbs;

namespace SciTS.Upstream.Tests;

/// <summary>Runs verbs inside the test's process, which spares each the start of the tool.</summary>
public abstract class VerbTest : ToolTest, IRunObserver
{
    protected ConcurrentQueue<string> Warnings { get; } = [];

    public void Begin(Activity activity)
    {
    }

    public void Warn(string warning) => Warnings.Enqueue(warning);

    protected static void AssertVerified(RunResult run)
    {
        Assert.Empty(run.Errors().Concat(run.WrongAnswers()));
        Assert.NotEmpty(run.Steps);
        Assert.All(run.Steps, step => Assert.True(step.Verified && step.Rows > 0, step.Label));
    }

    protected void AssertUnverified(RunResult run, string why)
    {
        Assert.Empty(run.Errors().Concat(run.WrongAnswers()));
        Assert.DoesNotContain(run.Steps, step => step.Verified);
        Assert.Contains(Warnings, warning => warning.Contains($"are unverified: {why}"));
    }

    /// <param name="line">The verb and the words after it.</param>
    protected async Task<RunResult> RunAsync(string line, string config, string url = "null", CancellationToken cancel = default)
    {
        string[] words = line.Split(' ');
        string[] overrides = ["Seed=1", $"MetricsCSVPath={Folder.PathOf("Metrics")}"];
        var plan = VerbPlan.Read(words[0], words[1..], Folder.Write("App.config", config), overrides, checkDatabase: null);
        return (await VerbRun.RunAsync(plan, TestDatabases.Resolve(url), this, cancel)).Run;
    }
}
