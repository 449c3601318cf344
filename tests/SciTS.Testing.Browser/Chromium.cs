using Microsoft.Playwright;

namespace SciTS.Testing.Browser;

/// <summary>The machine's own Chromium, headless. It is named by SCITS_CHROMIUM, or found on PATH.</summary>
public sealed class Chromium : IAsyncDisposable
{
    private readonly IPlaywright playwright;
    private readonly IBrowser browser;

    private Chromium(IPlaywright playwright, IBrowser browser) => (this.playwright, this.browser) = (playwright, browser);

    public static async Task<Chromium> StartAsync()
    {
        var options = new BrowserTypeLaunchOptions
        {
            ExecutablePath = Find(),
            Args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"],
        };
        IPlaywright playwright = await Playwright.CreateAsync();
        return new Chromium(playwright, await playwright.Chromium.LaunchAsync(options));
    }

    /// <summary>Opens a page in a window that is 800 high, and by default as wide as a laptop's.</summary>
    public async Task<Tab> OpenAsync(Uri address, int width = 1280)
    {
        var tab = new Tab(await browser.NewPageAsync(
            new BrowserNewPageOptions { ViewportSize = new ViewportSize { Width = width, Height = 800 } }));
        await tab.Page.GotoAsync(address.AbsoluteUri);
        return tab;
    }

    public async ValueTask DisposeAsync()
    {
        await browser.DisposeAsync();
        playwright.Dispose();
    }

    private static string Find() => Environment.GetEnvironmentVariable("SCITS_CHROMIUM") is { Length: > 0 } named
        ? named
        : (Environment.GetEnvironmentVariable("PATH") ?? "").Split(Path.PathSeparator)
            .Select(folder => Path.Combine(folder, "chromium")).FirstOrDefault(File.Exists)
            ?? throw new InvalidOperationException("chromium is not on PATH. Install it, or name the program in SCITS_CHROMIUM.");
}
