using System.Diagnostics;
using System.Globalization;
using System.Net;
using System.Text.Json.Nodes;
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
    public async Task A_shift_sees_the_demos_loss_and_alarm_zooms_into_it_and_ends_it_all_with_Ctrl_C()
    {
        using var demo = new RunningDemo("--faults");
        await using Chromium chromium = await Chromium.StartAsync();
        Uri address = await demo.AddressAsync();
        Tab tab = await chromium.OpenAsync(address);

        await tab.ShowsAsync("#ledger [data-level=good]", "duckdb");
        await tab.PlotAsync("<b>", "plant.Oddities.a;b=c 'd' \"e\"/<b>ü温");
        Assert.Equal(0, await tab.Page.Locator("#matches b, #sensor-name b").CountAsync());
        await Eventually.TrueAsync(async () => (await tab.CurveAsync()).Contains(8));

        await tab.ShowsAsync("#verdict[data-level=losing]", "daq.Receiver Missing from the sequence");
        await tab.ShowsAsync("#daq tr[data-level^=los]", "Missing from the sequence");
        await tab.ShowsAsync("#alarm-list li", "above 5 K");
        await tab.PlotAsync("cold TEMP", ColdPlate);
        await tab.ShowsAsync("#events li", "high at");
        await Eventually.TrueAsync(async () => (await tab.CurveAsync()).Max() > 5);
        await ZoomAndDownloadAsync(tab);
        await AcknowledgeAndShelveAsync(tab);
        Assert.Empty(tab.Errors);
        Assert.All(tab.Requests, url => Assert.Matches($"^(blob:)?{address}", url));

        await tab.ShowsAsync("#dataflow h3", "readout.Readout");
        await Eventually.TrueAsync(async () => await tab.TextsAsync("#dataflow h3 .note") is ["running", "running", "running"]);
        // Loss shows as a rise, so the builders' counters must have been seen before it.
        await Eventually.TrueAsync(async () => !(await tab.TextsAsync("#dataflow .figures b")).Contains("–"));
        using Process builder = Process.GetProcessById(demo.Processes().First(process => process.Name == "scits-builder").Id);
        builder.Kill();
        await tab.ShowsAsync("#findings [data-level=unrecorded]", "source node");
        await tab.ShowsAsync("#dataflow tr[data-level=losing]", "Incomplete");
        await demo.Process.SaysAsync("scits-builder ended");
        await tab.ShowsAsync("#dataflow tr[data-level=lost]", "Incomplete");
        await Eventually.TrueAsync(async () => await tab.TextsAsync("#dataflow h3 .note") is ["running", "running", "running"]);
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
        await tab.PlotAsync("load s7", "rig.Load.S7");
        await tab.ShowsAsync("#match-count", "50 of 11,111");
        Assert.Equal(77, (await tab.CurveAsync())[0]);

        await tab.PlotAsync("onerror", odd.Name);
        Assert.Equal([6, null, 7, null], WithoutRepeats(await tab.CurveAsync()));
        foreach (string place in (string[])["#findings", "#alarm-list", "#daq h3", "#sensor-facts", "#events"])
        {
            await tab.ShowsAsync(place, Markup);
        }

        await tab.Page.ClickAsync("#to-alarms");
        foreach (string place in (string[])["#headline", "#listed", "#history", "#frequent"])
        {
            await tab.ShowsAsync(place, Markup);
        }

        await tab.ShowsAsync("#verdict[data-level=major]", "Major alarm");
        await tab.ShowsAsync("#answering-as", "may only read");
        Assert.Equal(0, await tab.Page.Locator("img, #listed button").CountAsync());
        Assert.Empty(tab.Errors);

        static IEnumerable<double?> WithoutRepeats(double?[] curve) => curve.Where((value, i) => i == 0 || value != curve[i - 1]);
    }

    /// <summary>The plate's alarm ends and begins again meanwhile, so each step waits for a state in which it applies.</summary>
    private static async Task AcknowledgeAndShelveAsync(Tab tab)
    {
        await tab.Page.ClickAsync("#to-alarms");
        await tab.ShowsAsync("#listed .guidance", "Check the helium flow.");
        await tab.Page.GetByLabel($"Shelve… {ColdPlate}, high").ClickAsync();
        await tab.Page.FillAsync("#shelve-reason", "Refilling <b>helium");
        await tab.Page.Keyboard.PressAsync("Enter");
        await tab.ShowsAsync("#listed li", "Shelved by local");
        await tab.ShowsAsync("#history li", "Refilling <b>helium");
        await tab.ShowsAsync("#frequent li", $"{ColdPlate}, high");
        await tab.Page.GetByLabel("Acknowledge daq.Receiver, health").ClickAsync();
        await tab.ShowsAsync("#listed li", "Acknowledged by local");
        await tab.Page.ClickAsync("#to-health");
    }

    private static async Task ZoomAndDownloadAsync(Tab tab)
    {
        // The last tenth of five minutes, in which the demo has run.
        await tab.Page.Locator("#plot").ScrollIntoViewIfNeededAsync();
        JsonNode box = JsonNode.Parse(await tab.Page.EvaluateAsync<string>(
            "JSON.stringify(document.querySelector('#plot .nsewdrag').getBoundingClientRect())"))!;
        (float right, float middle) = ((float)box["right"]!, (float)box["top"]! + ((float)box["height"]! / 2));
        await tab.Page.Mouse.MoveAsync(right - ((float)box["width"]! / 10), middle);
        await tab.Page.Mouse.DownAsync();
        await tab.Page.Mouse.MoveAsync(right - 1, middle, new MouseMoveOptions { Steps = 3 });
        await tab.Page.Mouse.UpAsync();
        await tab.Page.WaitForFunctionAsync(
            "() => location.hash.includes('from=2') && document.querySelector('#plot[aria-busy=false]')");
        await Eventually.TrueAsync(async () => await MomentAsync("#to") - await MomentAsync("#from") < TimeSpan.FromSeconds(35));
        await tab.ShowsAsync("#resolution", "Every sample");

        IDownload download = await tab.Page.RunAndWaitForDownloadAsync(() => tab.Page.ClickAsync("#download"));
        string[][] rows = [.. File.ReadLines(await download.PathAsync()).Skip(1).Select(line => line.Split(','))];
        Assert.Equal($"{ColdPlate}.csv", download.SuggestedFilename);
        Assert.InRange(rows.Length, 1, 350);
        Assert.All(rows, row => Assert.InRange(double.Parse(row[2], CultureInfo.InvariantCulture), 4, 6.5));

        async Task<DateTime> MomentAsync(string input) =>
            DateTime.Parse(await tab.Page.InputValueAsync(input), CultureInfo.InvariantCulture);
    }
}
