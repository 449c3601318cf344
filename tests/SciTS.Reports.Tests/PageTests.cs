using SciTS.Benchmark.Reports;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Workloads;
using SciTS.Testing.Browser;

namespace SciTS.Reports.Tests;

public sealed class PageTests(PageTests.SharedBrowser browser) : IClassFixture<PageTests.SharedBrowser>, IDisposable
{
    private readonly TempFolder folder = new();

    [Fact]
    public async Task Results_of_format_1_still_open_with_every_section_and_chart_drawn()
    {
        Tab tab = await OpenAsync(Report.Load([FormatOne]));

        Assert.Empty(await tab.TextsAsync(".omitted h2"));
        Assert.Empty(await tab.TextsAsync("figure:not(:has(path.box[d], path.js-line[d], path.point[d])) figcaption"));
        Assert.Superset(new HashSet<string> { "I/O wait", "Memory used", "Swap used", "Every query" },
            (await tab.TextsAsync("figcaption")).ToHashSet());
        Assert.Equal((await tab.TextsAsync("figure")).Count, (await tab.TextsAsync(".ytitle")).Count);
        Assert.Contains(await tab.TextsAsync("pre"), text => text.Contains("CREATE TABLE", StringComparison.Ordinal));
    }

    [Fact]
    public async Task The_verdict_on_five_databases_and_nine_ingestions_fits_the_first_screen()
    {
        string[] databases = ["clickhouse", "influxdb", "timescale", "postgres", "duckdb"];
        IEnumerable<RunResult> runs = databases.Select(
            (name, rank) => Run(name, StepsOf(rank)).Sized(50 - (rank * 10)) with { Durable = rank > 0 });
        static StepResult[] StepsOf(int rank) =>
        [
            .. from size in (int[])[1_000, 20_000, 100_000]
               from clients in (int[])[1, 8, 48]
               select Write(123_456 * (rank + 1), size, clients),
            .. Enum.GetValues<QueryType>().Select(type => Ask(1.23 * (rank + 1), type)),
        ];

        Tab tab = await OpenAsync(Join(Results([.. runs])));

        Assert.StartsWith("Take duckdb", (await tab.TextsAsync("h1")).Single());
        Assert.Contains("unfair", (await tab.TextsAsync("header .caveat")).Single());
        Assert.Equal(15, (await tab.TextsAsync(".outcome b")).Count);
        Assert.InRange(
            await tab.Page.Locator(".scoreboard").EvaluateAsync<double>("table => table.getBoundingClientRect().bottom"),
            400,
            800);
        Assert.InRange(
            await tab.Page.Locator(".scoreboard").EvaluateAsync<double>("table => table.getBoundingClientRect().right"),
            1000,
            1280);
    }

    [Fact]
    public async Task Markup_from_users_and_servers_stays_text_also_in_charts()
    {
        const string Markup = """</script><img src=x onerror="document.title='run'"><a href="x">&amp; %{y} {{ Title }}</a><!--""";
        StepResult write = Write(100) with { Label = Markup, Warnings = [Markup] };
        RunResult run = Run(Markup, write, Ask(1) with { Label = Markup, QueryText = Markup }) with
        {
            ServerVersion = Markup,
            Ddl = Markup,
            Notes = [Markup],
            DurabilitySettings = new Dictionary<string, string> { [Markup] = Markup },
        };

        Tab tab = await OpenAsync(Join(Results(run, Run("postgres", Write(50))) with { Workload = Plan with { Name = Markup } }));

        Assert.Equal($"{Markup} · SciTS", await tab.Page.TitleAsync());
        Assert.Empty(await tab.TextsAsync("img, a"));
        foreach (string place in (string[])[".workload", ".legendtext", ".xtick text", "pre", ".prose td"])
        {
            Assert.Contains(Markup, await tab.TextsAsync(place));
        }
    }

    [Fact]
    public async Task A_run_that_failed_at_once_says_so_and_explains_each_missing_section()
    {
        Tab tab = await OpenAsync(
            Join(Results(Run("postgres") with { Error = "The disk is full." }) with { Interrupted = true }));

        Assert.Contains("The disk is full.", await tab.TextsAsync(".prose td"));
        Assert.Equal(2, (await tab.TextsAsync("header .caveat")).Count);
        Assert.Equal(
            7, (await tab.TextsAsync(".omitted p")).Count(text => text.StartsWith("Left out: ", StringComparison.Ordinal)));
    }

    public void Dispose() => folder.Dispose();

    /// <summary>Every page must draw without an error, and ask for nothing but itself.</summary>
    private async Task<Tab> OpenAsync(Report report)
    {
        var address = new Uri(folder.PathOf(Report.FileName));
        report.Save(address.LocalPath);
        Tab tab = await browser.Chromium.OpenAsync(address);
        await tab.Page.WaitForSelectorAsync("body.drawn");
        Assert.Empty(tab.Errors);
        Assert.Equal([address.AbsoluteUri], tab.Requests);
        return tab;
    }

    public sealed class SharedBrowser : IAsyncLifetime
    {
        public Chromium Chromium { get; private set; } = null!;

        public async Task InitializeAsync() => Chromium = await Chromium.StartAsync();

        public async Task DisposeAsync() => await Chromium.DisposeAsync();
    }
}
