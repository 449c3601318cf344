using System.Text.Json.Nodes;

namespace SciTS.Cli.Tests;

public class LongRunTests : CliTest
{
    private const string ThreeSteps = """
        <Data SensorNumber="10" DaySpan="0.1"/>
        <Ingestion BatchSizeOptions="500"/>
        <Query QueryType="Q1" TestRetries="2"/>
        <Query QueryType="Q1" TestRetries="2" MinTime="20ms"/>
        """;

    [Fact]
    public async Task Databases_take_turns_in_rotating_order_at_each_size_of_a_sweep()
    {
        string url = (await NewDatabaseAsync("postgres")).Url;
        string[] sweep = [Workload(ThreeSteps), "--set", "SensorNumberOptions=10,20", "--repeat", "2"];

        Finished run = (await RunAsync([.. sweep, "--db", $"a={url}", "--db", $"b={url}"])).Expect(0);

        JsonNode results = JsonNode.Parse(File.ReadAllText(Folder.PathOf("out/02-workload-20/results.json")))!;
        JsonNode[] turns = [.. results["runs"]!.AsArray()!];
        Assert.Equal(["a1", "b1", "b2", "a2"], turns.Select(turn => $"{turn["name"]}{turn["round"]}"));
        Assert.All(turns.SelectMany(StepsOf), AssertVerified);
        Assert.All(turns.Select(turn => StepsOf(turn)[2]), step => Assert.True(TimedMs(step) >= 19.9));
        Assert.Contains("shortSteps", results["warnings"]!.AsArray().Select(warning => (string)warning!["kind"]!));
        Assert.Contains("This holds for 2,880 rows of 20 sensors, and rests on 2 rounds.", run.Output);
        Assert.Contains("(of 10 sensors) -> ", (await ScitsAsync(["report", "out"])).Expect(0).Output);

        static double TimedMs(JsonNode step) => (long)step["operations"]! * (double)step["latencyMs"]!["mean"]!;
    }

    [Theory]
    [InlineData("KILL", 137)]
    [InlineData("INT", 130)]
    public async Task A_stopped_run_resumes_with_its_finished_steps_and_its_loaded_rows(string signal, int exitCode)
    {
        ScratchDatabase database = await NewDatabaseAsync("postgres");
        string[] run = [Workload(ThreeSteps), "--db", database.Url, "--cold"];
        string stopAtFourthQuery = $"echo >>calls; [ $(wc -l <calls) != 4 ] || {{ kill -{signal} $PPID; sleep 2; }}";

        (await RunAsync([.. run, stopAtFourthQuery])).Expect(exitCode);
        string[] finished = [.. Steps[..2].Select(step => step.ToJsonString())];
        Assert.True((bool)Results["interrupted"]!);
        Finished changed = await RunAsync([.. run, "true", "--resume", "--set", "Seed=2"]);
        Assert.Contains("had another workload", changed.Expect(2).Errors);
        string saved = File.ReadAllText(Folder.PathOf("out/results.json"));
        Folder.Write("out/results.json", saved.Replace("\"fsync\": \"on\"", "\"fsync\": \"off\"", StringComparison.Ordinal));
        Assert.Contains("had other settings for durability", (await RunAsync([.. run, "true", "--resume"])).Expect(2).Errors);
        Folder.Write("out/results.json", saved);

        Finished resumed = (await RunAsync([.. run, "true", "--resume"])).Expect(0);

        Assert.DoesNotMatch("loading|Ingestion|lacks", resumed.Errors);
        Assert.Equal(finished, Steps[..2].Select(step => step.ToJsonString()));
        Assert.Equal(1, (int)Runs[0]["sitting"]!);
        Assert.EndsWith("#2", (string)Steps[2]["label"]!);
        Assert.All(Steps, AssertVerified);
        Assert.False((bool)Results["interrupted"]!);
        Assert.Equal(
            1 + Steps.Sum(step => (int)step["operations"]!), File.ReadAllLines(Folder.PathOf("out/operations.csv")).Length);
        await database.AddForeignTableAsync();
    }

    [Fact]
    public async Task Ctrl_C_during_the_check_of_a_kept_table_does_not_cost_its_rows()
    {
        ScratchDatabase database = await NewDatabaseAsync("postgres");
        using var proxy = new FaultyProxy(database.Port);
        string[] run = [Workload("<Data SensorNumber='10'/><Query QueryType='Q1'/>"), "--db", database.UrlVia(proxy.Port)];
        (await RunAsync([.. run, "--keep"])).Expect(0);
        proxy.SwallowRepliesTo("AS bits");

        using ChildProcess scits = StartRun(run);
        await Eventually.TrueAsync(() => proxy.HasSwallowed);
        proxy.Resume();
        scits.Signal(ChildProcess.SigInt);

        Assert.Contains("keeps its table", (await scits.FinishAsync()).Expect(130).Errors);
        Assert.Equal(14_400, await database.CountRowsAsync());
    }

    [Fact]
    public async Task Resuming_says_that_the_log_lacks_rows_of_finished_steps()
    {
        string[] run = [Workload(ThreeSteps), "--set", "MinTime=0s"];
        (await RunAsync(run)).Expect(0);
        string log = Folder.PathOf("out/operations.csv");
        File.WriteAllText(log, File.ReadAllText(log)[..^5]);

        Finished resumed = (await RunAsync([.. run, "--resume"])).Expect(0);

        Assert.Contains("operations.csv lacks rows of finished steps: 1 of 7.", resumed.Errors);
    }

    [Fact]
    public async Task A_full_disk_is_named_and_the_table_is_still_printed()
    {
        const string FillDisk = "ln -sf /dev/full out/results.json.tmp; ln -sf /dev/full out/report.html";

        Finished run = (await RunAsync(Workload(ThreeSteps), "--cold", FillDisk)).Expect(1);

        Assert.Equal(3, run.Output.Split("verified").Length - 1);
        Assert.Contains("warning: The results cannot be written to out.", run.Errors);
        Assert.Contains("error: out/report.html is incomplete: No space left on device", run.Errors);
    }

    [Fact]
    public async Task Size_does_not_offer_the_database_that_it_refuses() =>
        Assert.DoesNotContain("null", (await ScitsAsync(["size", "--help"])).Expect(0).Output);
}
