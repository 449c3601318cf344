using System.Diagnostics;

namespace SciTS.Databases.History;

/// <summary>
/// Before it writes rows whose period may be summarised already, it leaves a note that says so. Readers then take that period
/// from the raw rows until it is summarised again, even if this writer is killed. That needs no transaction, because a note
/// stays until it is due, and a write that outlasts its note gets another.
/// </summary>
internal sealed class NotingWriter(IMonitoringWriter writer, IMonitoringDatabase database) : IMonitoringWriter
{
    private const long NoteLife = Micros.Minute;
    private const long Margin = 20 * Micros.Second;
    private const int SensorsPerNote = 2_000;

    private static readonly TimeSpan ClockLife = TimeSpan.FromMinutes(10);
    private static readonly TimeSpan TimeToSettle = TimeSpan.FromSeconds(3);

    private readonly string name = Guid.NewGuid().ToString("N");
    private readonly Dictionary<string, ChangeNote> written = [];
    private readonly Dictionary<long, (TimeRange Range, long Due)> noted = [];
    private (long Server, long Ours, long Timestamp)? clock;
    private bool mayBeWriting;

    /// <summary>The server's time. One of our clocks may be set back, and the other stops while the machine sleeps.</summary>
    private long Now => clock!.Value.Server
        + Math.Max(Micros.Now - clock.Value.Ours, (long)Stopwatch.GetElapsedTime(clock.Value.Timestamp).TotalMicroseconds);

    public Task WriteAsync(DeliveryKey key, SampleBatch samples, CancellationToken cancel) =>
        WriteAsync(key, late => LateRows.Of(samples, late), () => writer.WriteAsync(key, samples, cancel), cancel);

    public Task WriteAsync(DeliveryKey key, IReadOnlyList<SensorEvent> events, CancellationToken cancel) =>
        WriteAsync(key, late => LateRows.Of(events, late), () => writer.WriteAsync(key, events, cancel), cancel);

    public async Task<IReadOnlyList<Refusal>> WriteAcceptedAsync(DeliveryKey key, SampleBatch samples, CancellationToken cancel)
    {
        IReadOnlyList<Refusal> refusals = [];
        await WriteAsync(key, late => LateRows.Of(samples, late), WriteThroughAsync, cancel);
        return refusals;

        async Task WriteThroughAsync() => refusals = await writer.WriteAcceptedAsync(key, samples, cancel);
    }

    public async Task<IReadOnlyList<Refusal>> WriteAcceptedAsync(
        DeliveryKey key, IReadOnlyList<SensorEvent> events, CancellationToken cancel)
    {
        IReadOnlyList<Refusal> refusals = [];
        await WriteAsync(key, late => LateRows.Of(events, late), WriteThroughAsync, cancel);
        return refusals;

        async Task WriteThroughAsync() => refusals = await writer.WriteAcceptedAsync(key, events, cancel);
    }

    public Task<IReadOnlyList<SensorInfo>> RegisterAsync(IReadOnlyList<SensorInfo> sensors, CancellationToken cancel) =>
        writer.RegisterAsync(sensors, cancel);

    public Task ExpireAsync(TimeRange range, CancellationToken cancel) => writer.ExpireAsync(range, cancel);

    public async ValueTask DisposeAsync()
    {
        using var limit = new CancellationTokenSource(TimeToSettle);
        try
        {
            await SettleAsync(limit.Token);
        }
        catch (Exception error) when (error is DatabaseException or OperationCanceledException)
        {
            // The notes fall due by themselves.
        }

        await writer.DisposeAsync();
    }

    private static IEnumerable<Change[]> Pack(IEnumerable<Change> changes)
    {
        List<Change> note = [];
        int size = 0;
        foreach (Change change in changes)
        {
            note.Add(change);
            size += 1 + (change.Sensors?.Length ?? 0);
            if (size >= SensorsPerNote)
            {
                yield return [.. note];
                (note, size) = ([], 0);
            }
        }

        if (note.Count > 0)
        {
            yield return [.. note];
        }
    }

    private async Task WriteAsync(DeliveryKey key, Func<long, LateRows> findLate, Func<Task> write, CancellationToken cancel)
    {
        if (key.Stream == DeliveryKey.StandingValues)
        {
            await write();
            return;
        }

        mayBeWriting = true;
        long coveredUntil = await NoteAsync(findLate, cancel);
        await write();
        if (Now > coveredUntil)
        {
            await NoteAsync(findLate, cancel);
        }

        mayBeWriting = false;
    }

    /// <returns>The server's time until which no summariser can pass over these rows.</returns>
    private async Task<long> NoteAsync(Func<long, LateRows> findLate, CancellationToken cancel)
    {
        try
        {
            await SetClockAsync(cancel);
            long now = Now;
            LateRows late = findLate(Micros.Bucket(now - (SummaryRecords.Grace / 2), Summary.Quarter));
            KeyValuePair<long, TimeRange>[] fresh = [.. late.Readings.Where(each => !IsNoted(each.Key, each.Value, now))];
            if (fresh.Length + late.Gaps.Count > 0)
            {
                IEnumerable<Change> changes = fresh.GroupBy(each => each.Value, each => each.Key)
                    .Select(sensors => Change.Of(sensors.Key, [.. sensors]));
                await PutAsync([.. Change.Merge(changes.Concat(late.Gaps))], now + NoteLife, cancel);
                Array.ForEach(fresh, each => noted[each.Key] = (each.Value, now + NoteLife));
            }

            return now + Margin;
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Refused)
        {
            // No row is to blame, so none may be set aside.
            throw new DatabaseException(DatabaseFault.Setup, error.Message, error.InnerException);
        }
    }

    private bool IsNoted(long sensor, TimeRange range, long now) => noted.TryGetValue(sensor, out var note)
        && note.Due > now + Margin && note.Range.From <= range.From && note.Range.To >= range.To;

    private async Task SetClockAsync(CancellationToken cancel)
    {
        if (clock is null || Stopwatch.GetElapsedTime(clock.Value.Timestamp) > ClockLife)
        {
            await using IHistoryTables tables = await database.OpenHistoryAsync(toWrite: true, cancel);
            clock = (await tables.ReadClockAsync(cancel), Micros.Now, Stopwatch.GetTimestamp());
        }
    }

    private async Task PutAsync(Change[] changes, long due, CancellationToken cancel)
    {
        await using IRecordStore store = await database.OpenRecordsAsync(cancel);
        SummaryRecords records = await SummaryRecords.ReadAsync(store, cancel);
        int slot = 0;
        try
        {
            foreach (Change[] some in Pack(changes))
            {
                // Names are used again, because InfluxDB keeps a series for each.
                while (records.Notes.ContainsKey(Invariant($"{name}-{slot}")))
                {
                    slot++;
                }

                string key = Invariant($"{name}-{slot++}");
                written[key] = new ChangeNote(due, some);
                await SummaryRecords.PutAsync(store, key, written[key], cancel);
            }
        }
        catch (DatabaseException error)
            when (error.Fault != DatabaseFault.Unavailable && records is { Progress.Until: 0, Claims.Count: 0 })
        {
            // A user who may not create tables can still record, as long as nobody keeps summaries.
            return;
        }

        await WaitForRetentionAsync(store, changes.Min(change => change.Range.From), cancel);
    }

    /// <summary>Retention announces itself and then reads the notes, so it sees ours, or we see it, or both.</summary>
    private async Task WaitForRetentionAsync(IRecordStore store, long earliest, CancellationToken cancel)
    {
        while ((await SummaryRecords.ReadAsync(store, cancel)).Claims.Values
            .Any(claim => claim.Until > Now && claim.RemovesBefore > earliest))
        {
            await Task.Delay(TimeSpan.FromSeconds(0.5), cancel);
        }
    }

    /// <summary>Once all writes are over, their notes are due at once.</summary>
    private async Task SettleAsync(CancellationToken cancel)
    {
        KeyValuePair<string, ChangeNote>[] waiting = [.. written.Where(note => !mayBeWriting && note.Value.Due > Now)];
        written.Clear();
        if (waiting.Length > 0)
        {
            await using IRecordStore store = await database.OpenRecordsAsync(cancel);
            foreach ((string key, ChangeNote note) in waiting)
            {
                await SummaryRecords.PutAsync(store, key, note with { Due = 0 }, cancel);
            }
        }
    }
}
