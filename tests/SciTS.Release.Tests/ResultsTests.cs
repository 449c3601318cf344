using System.Text.Json.Nodes;

namespace SciTS.Release.Tests;

[Trait("Suite", "Fast")]
public sealed class ResultsTests : StoredDataTest
{
    /// <summary>
    /// Against a baseline, each step that has failed since is named. So a copy in which all failed lists them all.
    /// </summary>
    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task The_report_finds_every_step_of_every_run(string release)
    {
        string baseline = Pinned.Fixture(release, "results.json");
        JsonNode results = JsonNode.Parse(File.ReadAllText(baseline))!;
        JsonNode[] runs = [.. results["runs"]!.AsArray().OfType<JsonNode>()];
        JsonNode[] steps = [.. runs.SelectMany(run => run["steps"]!.AsArray()).OfType<JsonNode>()];
        Array.ForEach(steps, step => step["verified"] = false);
        string later = Folder.Write("later.json", results.ToJsonString());

        Finished report = (await ScitsAsync("report", baseline, later, "--fail-on-regression", "10")).Expect(1);

        string[] regressions = report.Output.Split("Regressions of more than 10%:")[1].Split('\n');
        Assert.All(
            steps.GroupBy(step => (string)step["label"]!),
            alike => Assert.Equal(alike.Count(), regressions.Count(line => line.Contains(alike.Key))));
        string page = File.ReadAllText(Folder.PathOf("report.html"));
        Assert.All(runs, run => Assert.Contains((string)run["serverVersion"]!, page));
    }
}
