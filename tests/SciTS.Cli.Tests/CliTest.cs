using System.Text.Json.Nodes;

namespace SciTS.Cli.Tests;

/// <summary>Runs the real tool, as a user would, in a folder and on databases of the test's own.</summary>
[Collection("One at a time, since some set short timeouts")]
public abstract class CliTest : IAsyncLifetime
{
    protected static readonly string[] Servers = TestDatabases.Names(test => test.IsServer && !test.IsCluster);
    protected static readonly string[] AllDatabases = TestDatabases.Names(test => !test.IsCluster);

    private readonly List<ScratchDatabase> databases = [];

    public static TheoryData<string> EachServer => [.. Servers];

    public static TheoryData<string> EachDatabase => [.. AllDatabases];

    public static TheoryData<string> EachMonitoringDatabase =>
        [.. TestDatabases.Names(test => test.HasMonitoringTables && !test.IsCluster)];

    protected TempFolder Folder { get; } = new();

    protected JsonNode Results => JsonNode.Parse(File.ReadAllText(Folder.PathOf("out/results.json")))!;

    protected JsonNode[] Runs => [.. Results["runs"]!.AsArray()!];

    protected JsonNode[] Steps => [.. Runs.SelectMany(StepsOf)];

    public Task InitializeAsync() => Task.CompletedTask;

    public async Task DisposeAsync()
    {
        foreach (ScratchDatabase database in databases)
        {
            await database.DisposeAsync();
        }

        Folder.Dispose();
    }

    protected static JsonNode[] StepsOf(JsonNode run) => [.. run["steps"]!.AsArray()!];

    protected static void AssertVerified(JsonNode step) =>
        Assert.True((bool)step["verified"]! && (long)step["failed"]! == 0, step.ToJsonString());

    protected async Task<ScratchDatabase> NewDatabaseAsync(string name)
    {
        databases.Add(await ScratchDatabase.CreateAsync(name));
        return databases[^1];
    }

    protected async Task<string[]> DbOptionsAsync(params string[] names)
    {
        var options = new List<string>();
        foreach (string name in names)
        {
            options.AddRange(["--db", (await NewDatabaseAsync(name)).Url]);
        }

        return [.. options];
    }

    protected string Workload(string body) => Folder.Write("workload.xml", $"<Workload>{body}</Workload>");

    protected ChildProcess StartRun(params string[] arguments) =>
        ChildProcess.Scits(Folder.Path, ["run", .. arguments, "--out", "out"]);

    protected Task<Finished> RunAsync(params string[] arguments) => ScitsAsync(["run", .. arguments, "--out", "out"]);

    protected async Task<Finished> ScitsAsync(string[] arguments, params (string Name, string? Value)[] environment)
    {
        using var scits = ChildProcess.Scits(Folder.Path, arguments, environment);
        return await scits.FinishAsync();
    }
}
