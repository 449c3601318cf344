using System.CommandLine;
using SciTS.Cli.Commands;

namespace SciTS.Cli.Tests;

public sealed class FirstStepsTests : CliTest
{
    public static TheoryData<string> Commands => ["", .. new ScitsCommand([]).Subcommands.Select(command => command.Name)];

    [Theory]
    [MemberData(nameof(Commands))]
    public void Help_ends_with_examples_that_parse(string command)
    {
        using var help = new StringWriter();
        Assert.Equal(0, new ScitsCommand([]).Parse($"{command} --help").Invoke(new InvocationConfiguration { Output = help }));

        string[] examples = help.ToString().Split("Examples:")[1].Split("  scits ", StringSplitOptions.TrimEntries)[1..];
        Assert.NotEmpty(examples);
        Assert.All(examples, example => Assert.Empty(new ScitsCommand(example.Split(' ')).Parse(example).Errors));
    }

    [Fact]
    public async Task The_version_is_printed() =>
        Assert.Matches(@"^\d+\.\d+\.\d+", (await ScitsAsync(["--version"])).Expect(0).Output);

    [Fact]
    public async Task Init_writes_a_workload_that_runs_and_never_overwrites()
    {
        (await ScitsAsync(["init", "--out", "mine/w.xml"])).Expect(0);
        Assert.True(File.Exists(Folder.PathOf("mine/workload.xsd")));
        (await RunAsync("mine/w.xml", "--set", "SensorNumber=10")).Expect(0);

        string edited = Folder.Write("compare.xml", "edited");
        Assert.Contains("compare.xml exists", (await ScitsAsync(["init", "compare"])).Expect(2).Errors);
        Assert.Equal("edited", File.ReadAllText(edited));
    }

    [Fact]
    public async Task Init_writes_a_valid_gateway_config()
    {
        (await ScitsAsync(["init", "gateway"])).Expect(0);
        Assert.Contains("SchemaLocation=\"gateway.xsd\"", File.ReadAllText(Folder.PathOf("gateway.xml")));
        Assert.Equal(File.ReadAllText(Repository.PathOf("deploy/gateway.xsd")), File.ReadAllText(Folder.PathOf("gateway.xsd")));
        Folder.Write(
            "gateway.xml",
            File.ReadAllText(Folder.PathOf("gateway.xml")).Replace(":4840", $":{FreePort.Next()}", StringComparison.Ordinal));

        // Not 2: the config is sound, and only its server is missing.
        (await ScitsAsync(["gateway", "gateway.xml", "--check"], ("SCITS_BIN", NativePrograms.Folder))).Expect(1);
    }

    [Fact]
    public async Task A_file_wins_over_a_shipped_name_and_a_misspelt_name_is_corrected()
    {
        Folder.Write("quickstart", "<Workload Name='mine' TargetDatabase='null'><Data SensorNumber='2'/><Ingestion/></Workload>");
        (await RunAsync("quickstart")).Expect(0);
        Assert.Equal("null", (string)Runs.Single()["database"]!);

        Assert.Contains("Did you mean thesis/batching?", (await RunAsync("batching")).Expect(2).Errors);
    }
}
