using SciTS.Testing.Browser;
using static SciTS.Bench.GeneratedHistory;

namespace SciTS.Bench;

/// <summary>The Trends view in Chromium, on a year of three sensors at 1 Hz in ClickHouse.</summary>
internal static class ZoomBench
{
    private const int Sensors = 3;
    private const int Zooms = 9;

    /// <summary>From the change of the address until the new chart is on the screen.</summary>
    private const string TimeZoom = """
        address => new Promise(resolve => {
          const [chart, began] = [document.getElementById("chart"), performance.now()];
          const watch = new MutationObserver(() => {
            if (chart.ariaBusy !== "false") return;
            watch.disconnect();
            requestAnimationFrame(() => resolve(performance.now() - began));
          });
          watch.observe(chart, { attributeFilter: ["aria-busy"] });
          location.hash = address;
        })
        """;

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        var year = new TimeRange(End - (365 * Micros.Day), End);
        await using GeneratedHistory history = await CreateAsync("clickhouse", Sensors, year.From);
        await history.FillAsync(..Sensors, year, Micros.Second);
        await history.SummariseAsync();
        using var gateway = new RunningGateway(
            $"<Glances Name='absent' Url='http://127.0.0.1:{FreePort.Next()}'/>{RunningGateway.Database(history.Url)}");
        await gateway.Start().HealthAsync();
        await using Chromium chromium = await Chromium.StartAsync();
        Tab tab = await chromium.OpenAsync(new Uri(gateway.Address, "#view=trends"));

        List<double> ofYear = [], ofHour = [];
        for (int zoom = 0; zoom < Zooms; zoom++)
        {
            ofYear.Add(await ZoomAsync(year.To - year.From, zoom));
            ofHour.Add(await ZoomAsync(Micros.Hour, zoom));
        }

        (double longer, double shorter) = (Scoreboard.Median(ofYear), Scoreboard.Median(ofHour));
        scoreboard.AtMost(3, "a zoom within a year / within an hour", longer / shorter, $"{longer:0} ms / {shorter:0} ms");

        // As after a drag, the ends are no round times.
        async Task<double> ZoomAsync(long length, int zoom)
        {
            long cut = (length / 97 * (zoom + 1)) + 123_457;
            string sensors = string.Concat(Enumerable.Range(0, Sensors).Select(id => $"sensor=plant.S{id}&"));
            double time = await tab.Page.EvaluateAsync<double>(
                TimeZoom, $"#{sensors}from={Micros.ToIso(End - length + cut)}&to={Micros.ToIso(End - cut)}");
            await Task.Delay(TimeSpan.FromSeconds(1));
            return time;
        }
    }
}
