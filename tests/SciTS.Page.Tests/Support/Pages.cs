using Microsoft.Playwright;
using SciTS.Testing.Browser;

namespace SciTS.Page.Tests.Support;

/// <summary>What a user does and sees on the live page.</summary>
internal static class Pages
{
    public static Task ShowsAsync(this Tab tab, string selector, string text) =>
        tab.Page.Locator(selector, new PageLocatorOptions { HasTextString = text }).First.WaitForAsync();

    public static Task GoAsync(this Tab tab, string address) => tab.Page.EvaluateAsync("hash => location.hash = hash", address);

    /// <summary>Adds a sensor to the trend.</summary>
    public static async Task PlotAsync(this Tab tab, string typed, string name)
    {
        await tab.Page.FillAsync("#search", typed);
        await tab.Page.Locator("#matches").GetByText(name, new LocatorGetByTextOptions { Exact = true }).ClickAsync();
        await tab.ShowsAsync("#legend th", name);
        await tab.DrawnAsync();
    }

    public static Task DrawnAsync(this Tab tab) => tab.Page.WaitForSelectorAsync("#chart[aria-busy=false]");

    /// <summary>Waits until the legend gives these: the value at the cursor, the minimum, the mean and the maximum.</summary>
    public static async Task LegendIsAsync(this Tab tab, int row, params string[] figures)
    {
        string[] shown = [];
        await Eventually.TrueAsync(
            async () =>
            {
                shown = [.. (await tab.TextsAsync($"#legend tr:nth-child({row + 1}) td[data-label]"))
                    .Select(text => text.Trim())];
                return shown.Take(figures.Length).SequenceEqual(figures);
            },
            () => $"The legend has {string.Join(" | ", shown)}. {string.Join('\n', tab.Errors)}");
    }

    public static async Task FieldsAreAsync(this Tab tab, string from, string to)
    {
        (string, string) shown = default;
        await Eventually.TrueAsync(
            async () => (shown = (await tab.Page.InputValueAsync("#from"), await tab.Page.InputValueAsync("#to"))) == (from, to),
            () => $"The fields have {shown}.");
    }

    /// <summary>The place on the screen of a share of the chart's range.</summary>
    public static async Task<(float X, float Y)> PointAtAsync(this Tab tab, double share)
    {
        await tab.Page.Locator("#chart").ScrollIntoViewIfNeededAsync();
        LocatorBoundingBoxResult box = (await tab.Page.Locator("#chart").BoundingBoxAsync())!;
        return (box.X + 62 + (float)(share * (box.Width - 68)), box.Y + (box.Height / 2));
    }

    /// <summary>How far below the chart's top the first sensor's line is at a share of the range. Null for no line.</summary>
    public static Task<double?> DepthOfLineAsync(this Tab tab, double share) => tab.Page.EvaluateAsync<double?>(
        """
        share => {
          const [canvas, probe] = [document.getElementById("canvas"), document.createElement("canvas").getContext("2d")];
          probe.fillStyle = document.querySelector("#legend tr").style.getPropertyValue("--tint");
          probe.fillRect(0, 0, 1, 1);
          const tint = probe.getImageData(0, 0, 1, 1).data, density = canvas.width / canvas.clientWidth;
          const x = Math.round(density * (62 + share * (canvas.clientWidth - 68)));
          const column = canvas.getContext("2d").getImageData(x, 0, 1, canvas.height).data;
          for (let y = 38 * density; y < canvas.height; y++) {
            if ([0, 1, 2].every(part => Math.abs(column[4 * y + part] - tint[part]) < 50)) return y / density;
          }
          return null;
        }
        """,
        share);

    public static async Task<(string Name, string Path)> DownloadAsync(this Tab tab, string form)
    {
        IDownload file = await tab.Page.RunAndWaitForDownloadAsync(() => tab.Page.ClickAsync($"#downloads [value={form}]"));
        return (file.SuggestedFilename, await file.PathAsync());
    }

    /// <summary>Neither the page nor any of its cards scrolls sideways.</summary>
    public static Task<bool> FitsItsWidthAsync(this Tab tab) => tab.Page.EvaluateAsync<bool>(
        "() => [document.documentElement, ...document.querySelectorAll('.card')].every(e => e.scrollWidth <= e.clientWidth + 1)");

    /// <summary>The heights of the drawn spectrum's steps.</summary>
    public static Task<double[]> SpectrumAsync(this Tab tab) =>
        tab.Page.EvaluateAsync<double[]>("document.getElementById('spectrum-curve').data?.[0].y ?? []");
}
