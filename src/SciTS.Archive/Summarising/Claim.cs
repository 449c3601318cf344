using System.Collections.Concurrent;
using System.Diagnostics;

namespace SciTS.Archive.Summarising;

/// <summary>
/// The right to write one database's summaries. Whoever wants it stores a claim and then looks for others, so of two who try at
/// once, at least one sees the other and withdraws. It is renewed in the background, and lapses if its holder dies.
/// </summary>
internal sealed class Claim : IAsyncDisposable
{
    private static readonly TimeSpan Life = TimeSpan.FromSeconds(60);
    private static readonly TimeSpan SafeLife = TimeSpan.FromSeconds(45);
    private static readonly TimeSpan Renewal = TimeSpan.FromSeconds(10);
    private static readonly TimeSpan TimeToRelease = TimeSpan.FromSeconds(2);

    /// <summary>A holder that hangs must not keep the others out for ever.</summary>
    private static readonly TimeSpan LongestStep = TimeSpan.FromMinutes(30);

    /// <summary>Names are used again, because InfluxDB keeps a series for each.</summary>
    private static readonly ConcurrentBag<string> FreeNames = [];

    private readonly string name = FreeNames.TryTake(out string? free) ? free : Guid.NewGuid().ToString("N");
    private readonly long started = Stopwatch.GetTimestamp();
    private readonly SemaphoreSlim writing = new(1);
    private readonly CancellationTokenSource released = new();
    private readonly CancellationTokenSource lost;
    private readonly IRecordStore store;
    private readonly long serverStart;
    private Task renewing = Task.CompletedTask;
    private long lastStep = Stopwatch.GetTimestamp();
    private long removesBefore;

    private Claim(IRecordStore store, long serverNow, CancellationToken cancel) =>
        (this.store, serverStart, lost) = (store, serverNow, CancellationTokenSource.CreateLinkedTokenSource(cancel));

    /// <summary>Is cancelled well before anyone else can take the claim, and when the caller's own token is.</summary>
    public CancellationToken Lost => lost.Token;

    /// <returns>Null if someone else holds it.</returns>
    public static async Task<Claim?> TryTakeAsync(IMonitoringDatabase database, long serverNow, CancellationToken cancel)
    {
        var claim = new Claim(await database.OpenRecordsAsync(cancel), serverNow, cancel);
        try
        {
            if (await new Deadline(database, SafeLife / 2).GetAsync(claim.TryTakeAsync, cancel))
            {
                claim.renewing = claim.RenewAsync();
                return claim;
            }
        }
        catch
        {
            await claim.DisposeAsync();
            throw;
        }

        await claim.DisposeAsync();
        return null;
    }

    public void NoteProgress() => Volatile.Write(ref lastStep, Stopwatch.GetTimestamp());

    /// <summary>Makes writers of rows before this time wait. 0 lets them go on.</summary>
    public Task AnnounceRemovalAsync(long before)
    {
        removesBefore = before;
        return PutAsync(Lost);
    }

    public async ValueTask DisposeAsync()
    {
        using var limit = new CancellationTokenSource(TimeToRelease);
        await released.CancelAsync();
        lost.CancelAfter(TimeToRelease);
        await renewing;
        try
        {
            await SummaryRecords.RemoveAsync<SummaryClaim>(store, name, limit.Token);
        }
        catch (Exception error) when (error is DatabaseException or OperationCanceledException)
        {
            // It lapses by itself.
        }

        await store.DisposeAsync();
        FreeNames.Add(name);
        Array.ForEach<IDisposable>([writing, released, lost], part => part.Dispose());
    }

    private async Task<bool> TryTakeAsync(CancellationToken cancel)
    {
        if (await HasRivalAsync(cancel))
        {
            return false;
        }

        await PutAsync(cancel);
        return !await HasRivalAsync(cancel);
    }

    private async Task<bool> HasRivalAsync(CancellationToken cancel)
    {
        SummaryRecords records = await SummaryRecords.ReadAsync(store, cancel);
        return records.Claims.Any(claim => claim.Key != name && claim.Value.Until > serverStart);
    }

    private async Task PutAsync(CancellationToken cancel)
    {
        await writing.WaitAsync(cancel);
        try
        {
            TimeSpan age = Stopwatch.GetElapsedTime(started);
            long until = serverStart + (long)(age + Life).TotalMicroseconds;
            await SummaryRecords.PutAsync(store, name, new SummaryClaim(until, removesBefore), cancel);
            TimeSpan left = age + SafeLife - Stopwatch.GetElapsedTime(started);
            lost.CancelAfter(left > TimeSpan.Zero && !released.IsCancellationRequested ? left : TimeSpan.Zero);
        }
        finally
        {
            writing.Release();
        }
    }

    private async Task RenewAsync()
    {
        try
        {
            await Task.Delay(Renewal, released.Token);
            while (Stopwatch.GetElapsedTime(Volatile.Read(ref lastStep)) < LongestStep)
            {
                await PutAsync(Lost);
                await Task.Delay(Renewal, released.Token);
            }
        }
        catch (Exception error) when (error is DatabaseException or OperationCanceledException)
        {
            // Without a renewal, the timer of the last one ends the work in time.
        }
    }
}
