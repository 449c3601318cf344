namespace SciTS.Archive.Importing;

/// <summary>Keeps an import's <see cref="ImportNotice"/>, so that no gateway stores the import's rows a second time.</summary>
internal sealed class ImportAnnouncer(IMonitoringDatabase database, Deadline deadline)
{
    /// <summary>No spool holds rows from further ahead than this, and gateways look up every row before a notice's end.</summary>
    private const long MostAhead = Micros.Day;

    private readonly string key = Guid.NewGuid().ToString("N");

    /// <summary>Announces the period, and does the work while it renews the notice.</summary>
    public async Task RunAsync(TimeRange period, Func<Task> work, CancellationToken cancel)
    {
        await using IRecordStore records = await deadline.GetAsync(database.OpenRecordsAsync, cancel);
        var notice = new ImportNotice(period.From, Math.Min(period.To, Micros.Now + MostAhead), RenewedAt: null);
        await RenewAsync();
        Task working = work();
        try
        {
            while (await IsStillRunningAsync(working))
            {
                await RenewAsync();
            }
        }
        finally
        {
            await working;
        }

        await deadline.RunAsync(token => CloseAsync(records, notice, token), cancel);

        Task RenewAsync() => deadline.RunAsync(
            token => records.PutJsonAsync(ImportNotice.Kind, key, notice with { RenewedAt = Micros.Now }, token), cancel);
    }

    private static async Task<bool> IsStillRunningAsync(Task work)
    {
        await work.WaitAsync(Micros.ToTimeSpan(ImportNotice.Life / 4)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return !work.IsCompleted;
    }

    /// <summary>Its notice takes in those of the imports that have ended, so that they do not pile up.</summary>
    private async Task CloseAsync(IRecordStore records, ImportNotice notice, CancellationToken cancel)
    {
        Dictionary<string, ImportNotice> all = await records.ReadJsonAsync<ImportNotice>(ImportNotice.Kind, cancel);
        string[] ended = [.. all.Keys.Where(other => other != key && !all[other].IsRunningAt(Micros.Now))];
        ImportNotice[] merged = [notice, .. ended.Select(other => all[other])];
        var whole = new ImportNotice(merged.Min(each => each.From), merged.Max(each => each.To), RenewedAt: null);
        await records.PutJsonAsync(ImportNotice.Kind, key, whole, cancel);
        foreach (string other in ended)
        {
            await records.RemoveAsync(ImportNotice.Kind, other, cancel);
        }
    }
}
