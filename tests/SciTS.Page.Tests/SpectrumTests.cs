using System.Globalization;
using System.Net;
using System.Text.Json.Nodes;
using Microsoft.Playwright;
using SciTS.Page.Tests.Support;
using SciTS.Testing.Browser;

namespace SciTS.Page.Tests;

public sealed class SpectrumTests : IDisposable
{
    private const string Layout = "-s 1024 --channels 40 --classes 2 --bins 4096 --bin-shift 12";

    private readonly int dataPort = FreePort.Next();
    private readonly int opcUaPort = FreePort.Next();
    private readonly RunningGateway gateway;

    public SpectrumTests() => gateway = new RunningGateway($"""
        <OpcUa Name="daq" Endpoint="opc.tcp://127.0.0.1:{opcUaPort}" Security="None"><Browse Path="Objects/Receiver"/></OpcUa>
        {RunningGateway.Database("duckdb:test.duckdb")}
        """);

    public void Dispose() => gateway.Dispose();

    [Fact]
    public async Task The_page_draws_what_the_detector_sent_and_says_when_it_is_old()
    {
        using ChildProcess receiver = await StartReceiverAsync("energy-histo");
        await gateway.Start().HealthAsync();
        await DetectAsync("energy-histo", "--spectrum tritium --dead-channel 7 --noisy-channel 23 --expected-histogram sent.csv");
        await using Chromium chromium = await Chromium.StartAsync();
        Tab tab = await chromium.OpenAsync(gateway.Address);

        await DrawsWhatWasSentAsync(tab, channel: null);
        await tab.ShowsAsync("#suspects .dead", "1 dead7");
        await ClickCellAsync(tab, row: 2, column: 3);
        await tab.ShowsAsync("#spectrum-title", "Channel 23");
        await DrawsWhatWasSentAsync(tab, channel: 23);
        await tab.Page.SetViewportSizeAsync(360, 800);
        await tab.Page.FillAsync("#spectrum-channel", "39");
        await DrawsWhatWasSentAsync(tab, channel: 39);
        await tab.Page.WaitForFunctionAsync("() => document.getElementById('spectrum').scrollWidth <= 360");
        Assert.Empty(JsonNode.Parse((await gateway.GetAsync("api/sensors?name=Spectrum")).Body)!["sensors"]!.AsArray());

        receiver.Signal(ChildProcess.SigKill);
        await tab.ShowsAsync("#spectrum.stale #spectrum-problem", "Not live.");
        using ChildProcess next = await StartReceiverAsync("waveform");
        await DetectAsync("waveform", "");
        await tab.Page.ClickAsync("#spectrum-all");
        await tab.ShowsAsync("#spectrum:not(.stale) #spectrum-facts", "100 events");
        await tab.ShowsAsync("#no-histogram", "waveforms");
        Assert.Empty(tab.Errors);
        Assert.Equal(HttpStatusCode.BadRequest, (await gateway.GetAsync("api/spectrum?channel=-1")).Status);
    }

    /// <summary>The map of 40 channels has four rows of ten.</summary>
    private static async Task ClickCellAsync(Tab tab, int row, int column)
    {
        ILocator map = tab.Page.Locator("#channel-map .nsewdrag");
        await map.ScrollIntoViewIfNeededAsync();
        LocatorBoundingBoxResult box = (await map.BoundingBoxAsync())!;
        await Eventually.TrueAsync(async () =>
        {
            await tab.Page.Mouse.ClickAsync(box.X + ((column + 0.5f) * box.Width / 10), box.Y + ((row + 0.5f) * box.Height / 4));
            return await tab.Page.InputValueAsync("#spectrum-channel") != "";
        });
    }

    private async Task DrawsWhatWasSentAsync(Tab tab, int? channel)
    {
        int[][] rows = [.. File.ReadLines(gateway.Folder.PathOf("sent.csv")).Skip(1)
            .Select(line => Array.ConvertAll(line.Split(','), field => int.Parse(field, CultureInfo.InvariantCulture)))
            .Where(row => channel is null || row[0] == channel)];
        Assert.NotEmpty(rows);
        await Eventually.TrueAsync(async () =>
        {
            double[] drawn = await tab.SpectrumAsync();
            ILookup<int, int> sent = rows.ToLookup(row => row[2] * drawn.Length / 4096, row => row[3]);
            return drawn.Length >= 64 && drawn.SequenceEqual(drawn.Select((_, step) => (double)sent[step].Sum()));
        });
    }

    private async Task<ChildProcess> StartReceiverAsync(string mode)
    {
        ChildProcess receiver = Start("scits-receiver", $"-m {mode} --no-control --buffer 1M --opcua-port {opcUaPort}");
        await receiver.SaysAsync("READY");
        return receiver;
    }

    private async Task DetectAsync(string mode, string options)
    {
        using ChildProcess detector = Start("scits-detector", $"-m {mode} --packets 100 {options}");
        (await detector.FinishAsync()).Expect(0);
    }

    private ChildProcess Start(string program, string options) => new(
        NativePrograms.PathOf(program),
        $"{Layout} --port {dataPort} {options}".Split(' ', StringSplitOptions.RemoveEmptyEntries),
        gateway.Folder.Path);
}
