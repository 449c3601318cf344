using SciTS.Archive.History;

namespace SciTS.Archive.Querying;

/// <summary>
/// Lends archives of one database. Each reads the whole catalog when it is first asked, so the last one that was used stays
/// open for a moment, in case a page asks again.
/// </summary>
public sealed class ArchivePool : IAsyncDisposable
{
    private static readonly TimeSpan LongestIdle = TimeSpan.FromSeconds(10);

    private readonly Timer expiry;
    private IArchive? idle;

    public ArchivePool(IMonitoringDatabase database)
    {
        Database = database;
        expiry = new Timer(state => _ = ReplaceIdleAsync(null));
    }

    public IMonitoringDatabase Database { get; }

    /// <summary>Give it back if all went well, and otherwise dispose it.</summary>
    public async Task<IArchive> TakeAsync(CancellationToken cancel) =>
        Interlocked.Exchange(ref idle, null) ?? await DatabaseArchive.OpenAsync(Database, cancel);

    public Task GiveBackAsync(IArchive archive)
    {
        expiry.Change(LongestIdle, Timeout.InfiniteTimeSpan);
        return ReplaceIdleAsync(archive);
    }

    public async Task UseAsync(Func<IArchive, Task> ask, CancellationToken cancel)
    {
        IArchive archive = await TakeAsync(cancel);
        try
        {
            await ask(archive);
        }
        catch
        {
            await archive.DisposeAsync();
            throw;
        }

        await GiveBackAsync(archive);
    }

    public async ValueTask DisposeAsync()
    {
        await expiry.DisposeAsync();
        await ReplaceIdleAsync(null);
    }

    private async Task ReplaceIdleAsync(IArchive? archive)
    {
        if (Interlocked.Exchange(ref idle, archive) is IArchive replaced)
        {
            await replaced.DisposeAsync();
        }
    }
}
