using System.Collections.Concurrent;
using Microsoft.Playwright;

namespace SciTS.Testing.Browser;

/// <summary>A page, with all that it has complained of and asked for.</summary>
public sealed class Tab
{
    private const int PatienceMilliseconds = 90_000;

    private readonly ConcurrentQueue<string> errors = new();
    private readonly ConcurrentQueue<string> requests = new();

    internal Tab(IPage page)
    {
        Page = page;
        page.SetDefaultTimeout(PatienceMilliseconds);
        page.PageError += (_, error) => errors.Enqueue(error);
        page.Request += (_, request) => requests.Enqueue(request.Url);
        page.Console += (_, message) =>
        {
            if (message.Type == "error")
            {
                errors.Enqueue(message.Text);
            }
        };
    }

    public IPage Page { get; }

    /// <summary>Uncaught exceptions, and errors on the console.</summary>
    public IReadOnlyCollection<string> Errors => errors;

    /// <summary>Every URL, the page's own first.</summary>
    public IReadOnlyCollection<string> Requests => requests;

    public Task<IReadOnlyList<string>> TextsAsync(string selector) => Page.Locator(selector).AllTextContentsAsync();
}
