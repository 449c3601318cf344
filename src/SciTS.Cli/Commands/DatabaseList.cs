using System.CommandLine;
using SciTS.Cli.Registry;

namespace SciTS.Cli.Commands;

/// <summary>The databases that a command works on.</summary>
internal sealed class DatabaseList : List<IBenchmarkDatabase>, IDisposable
{
    public DatabaseList(IEnumerable<string> urls, string? baseFolder = null)
        : base(urls.Select(url => KnownDatabases.All.Resolve(url, baseFolder)))
    {
    }

    public static Option<string[]> NewOption() => new("--db")
    {
        HelpName = "DB",
        Description = $"A database's URL, or one of {string.Join(", ", KnownDatabases.All.Names)}. Repeat it for several.",
    };

    public static void Check(string url) => new DatabaseList([url]).Dispose();

    public void Dispose() => ForEach(database => (database as IDisposable)?.Dispose());
}
