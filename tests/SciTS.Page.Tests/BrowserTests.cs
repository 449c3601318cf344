using System.Diagnostics;
using System.Net;
using Microsoft.Playwright;
using SciTS.Gateway.Alarms;
using SciTS.Page.Tests.Support;
using SciTS.Testing.Browser;

namespace SciTS.Page.Tests;

[Collection("Two demos that start at once may choose the same ports")]
public class BrowserTests
{
    private const string ColdPlate = "plant.Cryostat.ColdPlateTemperature";

    [Fact]
    public async Task A_shift_sees_the_demos_year_its_loss_and_its_alarm_answers_that_and_ends_it_all_with_Ctrl_C()
    {
        using var demo = new RunningDemo("--faults");
        await using Chromium chromium = await Chromium.StartAsync();
        Uri address = await demo.AddressAsync();
        Tab tab = await chromium.OpenAsync(address);

        await tab.ShowsAsync("#ledger [data-level=good]", "duckdb");
        await tab.ShowsAsync("#verdict[data-level=losing]", "daq.Receiver Missing from the sequence");
        await tab.ShowsAsync("#daq tr[data-level^=los]", "Missing from the sequence");
        await tab.ShowsAsync("#daq figure", "Lost per second");
        await tab.ShowsAsync("#alarm-list li", "above 5 K");
        await AcknowledgeAndShelveAsync(tab);

        await tab.Page.ClickAsync("#to-trends");
        await tab.Page.Locator("#saved-views").GetByText("A year of runs").ClickAsync();
        await tab.ShowsAsync("#events li", "Run 1");
        await tab.ShowsAsync("#events li", "a power cut");
        await tab.PlotAsync("<b>", "plant.Oddities.a;b=c 'd' \"e\"/<b>ü温");
        await tab.LegendIsAsync(5, "8");
        Assert.Empty(tab.Errors);
        Assert.All(tab.Requests, url => Assert.StartsWith(address.AbsoluteUri, url));

        await tab.Page.ClickAsync("#to-health");
        await KillABuilderAsync(tab, demo);
        demo.Process.Signal(ChildProcess.SigInt);
        (await demo.Process.FinishAsync()).Expect(0);
        Assert.Empty(demo.Processes());
        Assert.Empty(Directory.GetDirectories(demo.Folder.Path, "scits-demo-*"));
        await tab.ShowsAsync("#headline", "No contact with the gateway");
    }

    [Fact]
    public async Task A_token_opens_a_page_of_100_000_sensors_on_which_markup_stays_text()
    {
        const string Token = "sixteen:letters-or-more";
        const string Markup = "<img src=x onerror=alert(1)>";
        await using ScratchDatabase scratch = await ScratchDatabase.CreateAsync("duckdb");
        await using ScriptedGateway gateway =
            await ScriptedGateway.StartAsync([TestDatabases.ResolveMonitoring(scratch.Url)], Token);
        SensorInfo[] sensors = [.. Enumerable.Range(0, 100_000).Select(n => gateway.Announce($"rig.Load.S{n}"))];
        SensorInfo odd = gateway.Announce($"{Markup}.Receiver.Total.Packets", unit: Markup);
        gateway.Outlet.Announce(odd, new AlarmLimits(High: 5) { Severity = Severity.Major });
        long now = Micros.Now;
        await gateway.PublishAsync(odd, [(now - 3_000, 6), (now - 1_000, 7)], (now - 2_000, EventKinds.Bad, Markup));
        await gateway.PublishAsync(sensors[7], [(now, 77)]);

        using var stranger =
            new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = gateway.Http.BaseAddress };
        foreach (string path in (string[])["", "page.js", "api/overview", "api/sensors", $"api/samples.csv?sensor={odd.Id}"])
        {
            Assert.Equal(HttpStatusCode.Unauthorized, (await stranger.GetAsync(path)).StatusCode);
        }

        await using Chromium chromium = await Chromium.StartAsync();
        await gateway.SettleAsync();
        Tab tab = await chromium.OpenAsync(
            new UriBuilder(gateway.Http.BaseAddress!) { UserName = "anyone", Password = Uri.EscapeDataString(Token) }.Uri);
        await ShowsMarkupAsync("#headline", "#findings", "#alarm-list", "#daq h3");
        await tab.ShowsAsync("#verdict[data-level=major]", "Major alarm");

        await tab.Page.ClickAsync("#to-trends");
        await tab.PlotAsync("load s7", "rig.Load.S7");
        await tab.ShowsAsync("#match-count", "100 of 11,111");
        await tab.ShowsAsync("#legend tr", "77");
        await tab.PlotAsync("onerror", odd.Name);
        await ShowsMarkupAsync("#legend th", "#legend .value", "#axes", "#events");

        await tab.Page.ClickAsync("#to-alarms");
        await ShowsMarkupAsync("#listed", "#history", "#frequent");
        await tab.ShowsAsync("#answering-as", "may only read");
        Assert.Equal(0, await tab.Page.Locator("img, #listed button").CountAsync());
        Assert.Empty(tab.Errors);

        Task ShowsMarkupAsync(params string[] places) => Task.WhenAll(places.Select(place => tab.ShowsAsync(place, Markup)));
    }

    [Theory]
    [InlineData(360)]
    [InlineData(1280)]
    public async Task Trouble_comes_first_and_nothing_is_cut_off(int width)
    {
        await using ScriptedGateway gateway = await ScriptedGateway.StartAsync("<Database Url='duckdb:monitor.duckdb'/>");
        await using Chromium chromium = await Chromium.StartAsync();
        Tab tab = await chromium.OpenAsync(new Uri(gateway.Http.BaseAddress!, "#view=trends"), width);
        await tab.ShowsAsync("#headline", "No data is being lost");
        await gateway.PublishAsync(gateway.Announce("a"), [], (Micros.Now, EventKinds.Bad, "BadSensorFailure"));
        await tab.ShowsAsync("#headline", "Data may be lost unseen");

        // The rest is a state that no one gateway gets into quickly.
        await tab.Page.RouteAsync("**/api/overview*", async route =>
            await route.FulfillAsync(new RouteFulfillOptions { Json = await TroubledOverview.MakeAsync(gateway) }));
        await tab.Page.ClickAsync("#to-health");
        await tab.ShowsAsync("#findings li:first-child", "source dead");
        await tab.ShowsAsync(width < 900 ? "#all-findings" : "#more-findings", width < 900 ? "6 findings" : "and 3 more");
        await tab.ShowsAsync("#sources tr:first-child", "dead");
        await tab.ShowsAsync("#spool[data-level=losing]", "dropped rows");
        await tab.ShowsAsync("#ledger td[data-label=Dropped]", "123,456,789 evicted");
        Assert.Equal(6, await tab.Page.Locator("#finding-list li").CountAsync());
        Assert.True(await tab.FitsItsWidthAsync());
        Assert.Equal("underline", await tab.Page.Locator("#daq td a").First.EvaluateAsync<string>(
            "link => getComputedStyle(link).textDecorationLine"));

        await tab.Page.Locator("#ledger").ScrollIntoViewIfNeededAsync();
        Assert.Equal(0, (await tab.Page.Locator("#verdict").BoundingBoxAsync())!.Y);
        await tab.Page.UnrouteAllAsync(new PageUnrouteAllOptions { Behavior = UnrouteBehavior.IgnoreErrors });
    }

    private static async Task AcknowledgeAndShelveAsync(Tab tab)
    {
        await tab.Page.ClickAsync("#to-alarms");
        await tab.ShowsAsync("#listed .guidance", "Check the helium flow.");
        await tab.Page.GetByLabel($"Shelve… {ColdPlate}, high").ClickAsync();
        await tab.Page.FillAsync("#shelve-reason", "Refilling <b>helium");
        await tab.Page.Keyboard.PressAsync("Enter");
        await tab.ShowsAsync("#listed li", "Shelved by local");
        await tab.Page.GetByLabel("Acknowledge daq.Receiver, health").First.ClickAsync();
        await tab.ShowsAsync("#listed li", "Acknowledged by local");
        await tab.ShowsAsync("#history li", "Refilling <b>helium");
        await tab.ShowsAsync("#frequent li", $"{ColdPlate}, high");
    }

    private static async Task KillABuilderAsync(Tab tab, RunningDemo demo)
    {
        await AllRunAsync();

        // Loss shows as a rise, so the builders' counters must have been seen before it.
        await Eventually.TrueAsync(async () => !(await tab.TextsAsync("#dataflow .figures b")).Contains("–"));
        using Process builder = Process.GetProcessById(demo.Processes().First(process => process.Name == "scits-builder").Id);
        builder.Kill();
        await tab.ShowsAsync("#dataflow tr[data-level=losing]", "Incomplete");
        await tab.ShowsAsync("#findings li:first-child", "source node");
        await demo.Process.SaysAsync("scits-builder ended");
        await tab.ShowsAsync("#dataflow tr[data-level=lost]", "Incomplete");
        await AllRunAsync();

        Task AllRunAsync() =>
            Eventually.TrueAsync(async () => await tab.TextsAsync("#dataflow h3 .note") is ["running", "running", "running"]);
    }
}
