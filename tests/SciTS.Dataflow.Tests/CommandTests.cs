using System.Text.Json.Nodes;
using SciTS.Testing.Browser;

namespace SciTS.Dataflow.Tests;

[Trait("Suite", "Fast")]
public sealed class CommandTests : IDisposable
{
    private readonly TempFolder folder = new();

    [Fact]
    public async Task Json_is_all_that_is_printed_and_the_report_goes_under_results()
    {
        string design = Repository.PathOf("workloads/dataflow/atlas-prototype.xml");

        Finished run = await ModelAsync(
            design, "--set", "Duration=0.5s", "--set", "ReadoutSystems=2", "--set", "RegionRequests=1", "--json");

        JsonObject json = JsonNode.Parse(run.Expect(0).Output)!.AsObject();
        Assert.Equal(
            [
                "format", "level1Hz", "eventBuildingHz", "bottleneck", "bottleneckNode", "sustained", "queuesGrow", "lostPercent",
                "level2LatencyMs", "buildLatencyMs", "busyPercent", "outOfStep",
            ],
            json.Select(member => member.Key));
        AssertNear(45_000, (double)json["level1Hz"]!, percent: 5);
        AssertNear(1_350, (double)json["eventBuildingHz"]!, percent: 15);
        Assert.Equal(("readout", false), ((string?)json["bottleneck"], (bool)json["sustained"]!));
        Assert.Single(Directory.GetFiles(folder.PathOf("results"), "report.html", SearchOption.AllDirectories));
    }

    [Fact]
    public async Task The_report_opens_offline_with_the_printed_verdict_and_every_plot_and_a_name_stays_text()
    {
        const string Name = """[b]</title><img src=x onerror="document.title='run'">{{ 1 }}""";
        string design = folder.Write("design.xml", Small("""<Slow Component="readout" Node="3" Factor="6"/>"""));

        Finished run = (await ModelAsync(design, "--set", $"Name={Name}", "--out", "out")).Expect(0);
        await using Chromium chromium = await Chromium.StartAsync();
        Tab tab = await chromium.OpenAsync(new Uri(folder.PathOf("out/report.html")));
        await tab.Page.WaitForSelectorAsync("body.drawn");

        string headline = Assert.Single(await tab.TextsAsync("h1"));
        Assert.StartsWith($"{Name} does not hold 20.0 kHz.", headline);
        Assert.StartsWith(headline, run.Output);
        Assert.Contains("The bottleneck: readout system 3", run.Output);
        Assert.Equal(["Readout systems"], await tab.TextsAsync(".bottleneck td:first-child"));
        Assert.Equal(6, (await tab.TextsAsync("figure:has(path.js-line[d])")).Count);
        Assert.Empty(tab.Errors);
        Assert.Single(tab.Requests);
    }

    [Fact]
    public async Task A_sweep_prints_each_run_and_its_report_draws_the_curves_on_a_phone_too()
    {
        string design = folder.Write("design.xml", Small());

        Finished run = await ModelAsync(design, "--set", "Builders=1,8", "--set", "AcceptPercent=15", "--json", "--out", "out");
        await using Chromium chromium = await Chromium.StartAsync();
        Tab tab = await chromium.OpenAsync(new Uri(folder.PathOf("out/report.html")));
        await tab.Page.WaitForSelectorAsync("body.drawn");
        await tab.Page.SetViewportSizeAsync(390, 800);

        JsonArray runs = JsonNode.Parse(run.Expect(0).Output)!["runs"]!.AsArray();
        Assert.Equal(
            [("1", false), ("8", true)], runs.Select(each => ((string)each!["set"]!["Builders"]!, (bool)each["sustained"]!)));
        Assert.Equal(["small holds 20.0 kHz with Builders=8, but not with 1."], await tab.TextsAsync("h1"));
        Assert.Equal(["no", "yes"], await tab.TextsAsync(".runs td:nth-child(2)"));
        Assert.Equal(6, (await tab.TextsAsync("figure:has(path.js-line[d])")).Count);
        await Eventually.TrueAsync(() => tab.Page.EvaluateAsync<bool>("document.documentElement.scrollWidth <= 390"));
        Assert.Empty(tab.Errors);
    }

    [Theory]
    [InlineData("--set", "Builders=none", "--set Builders=\"none\": Write a whole number")]
    [InlineData("--out", "design.xml", "--out design.xml: the report cannot be written there")]
    public async Task Bad_input_is_refused_before_anything_is_simulated(string option, string value, string error)
    {
        Finished run = (await ModelAsync(folder.Write("design.xml", Small()), option, value)).Expect(2);

        Assert.StartsWith($"error: {error}", run.Errors);
        Assert.False(Directory.Exists(folder.PathOf("results")));
    }

    public void Dispose() => folder.Dispose();

    private async Task<Finished> ModelAsync(params string[] arguments)
    {
        using var scits = ChildProcess.Scits(folder.Path, ["model", .. arguments]);
        return await scits.FinishAsync();
    }
}
