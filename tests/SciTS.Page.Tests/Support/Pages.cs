using Microsoft.Playwright;
using SciTS.Testing.Browser;

namespace SciTS.Page.Tests.Support;

/// <summary>What a user does on the live page.</summary>
internal static class Pages
{
    public static Task ShowsAsync(this Tab tab, string selector, string text) =>
        tab.Page.Locator(selector, new PageLocatorOptions { HasTextString = text }).First.WaitForAsync();

    public static async Task PlotAsync(this Tab tab, string typed, string name)
    {
        await tab.Page.FillAsync("#search", typed);
        await tab.Page.Locator("#matches").GetByText(name, new LocatorGetByTextOptions { Exact = true }).ClickAsync();
        await tab.ShowsAsync("#sensor-name", name);
        await tab.Page.WaitForSelectorAsync("#plot[aria-busy=false]");
    }

    /// <summary>The values of the drawn line, with a null where it breaks.</summary>
    public static Task<double?[]> CurveAsync(this Tab tab) =>
        tab.Page.EvaluateAsync<double?[]>("document.getElementById('plot').data.at(-2).y");

    /// <summary>The heights of the drawn spectrum's steps.</summary>
    public static Task<double[]> SpectrumAsync(this Tab tab) =>
        tab.Page.EvaluateAsync<double[]>("document.getElementById('spectrum-curve').data?.[0].y ?? []");
}
