namespace SciTS.Databases.Monitoring;

/// <summary>
/// What is the same for every database: which rows are valid, how the catalog merges, and when a row is to blame.
/// </summary>
internal abstract class MonitoringWriter : IMonitoringWriter
{
    private const string ValidRow = "A row needs a time from 1970 to 2199, an id from 0 to 2^53-1 and a finite value.";

    public Task WriteAsync(DeliveryKey key, SampleBatch samples, CancellationToken cancel) =>
        DeliverAsync(new DeliveryRows(key, samples, Events: []), cancel);

    public Task WriteAsync(DeliveryKey key, IReadOnlyList<SensorEvent> events, CancellationToken cancel) =>
        DeliverAsync(new DeliveryRows(key, Samples: null, [.. events.Select(StoredText.Of)]), cancel);

    public Task<IReadOnlyList<Refusal>> WriteAcceptedAsync(DeliveryKey key, SampleBatch samples, CancellationToken cancel) =>
        DeliverAcceptedAsync(new DeliveryRows(key, samples, Events: []), cancel);

    public Task<IReadOnlyList<Refusal>> WriteAcceptedAsync(
        DeliveryKey key, IReadOnlyList<SensorEvent> events, CancellationToken cancel) =>
        DeliverAcceptedAsync(new DeliveryRows(key, Samples: null, [.. events.Select(StoredText.Of)]), cancel);

    /// <summary>Writes only what differs, so a gateway's restart leaves the catalog as it is.</summary>
    public async Task<IReadOnlyList<SensorInfo>> RegisterAsync(IReadOnlyList<SensorInfo> sensors, CancellationToken cancel)
    {
        HashSet<SensorInfo> idClashes = [];
        if (sensors.Count > 0)
        {
            await ClassifyFaultAsync(MergeAsync());
        }

        return [.. idClashes];

        async Task MergeAsync()
        {
            long[] ids = [.. sensors.Select(sensor => sensor.Id).Distinct()];
            Dictionary<long, SensorInfo> known = [];
            foreach (SensorInfo sensor in await FindSensorsAsync(ids, cancel))
            {
                known[sensor.Id] = sensor;
            }

            // In the order of their ids, so that two gateways cannot deadlock.
            SortedDictionary<long, SensorInfo> changed = [];
            foreach (SensorInfo sensor in sensors.Select(StoredText.Of))
            {
                if (known.TryGetValue(sensor.Id, out SensorInfo? stored) && stored.Name != sensor.Name)
                {
                    idClashes.Add(stored);
                }
                else if (sensor != stored)
                {
                    changed[sensor.Id] = known[sensor.Id] = sensor;
                }
            }

            if (changed.Count > 0)
            {
                await SaveSensorsAsync([.. changed.Values], cancel);
            }
        }
    }

    public Task ExpireAsync(TimeRange range, CancellationToken cancel) => ClassifyFaultAsync(RemoveAsync(range, cancel));

    public abstract ValueTask DisposeAsync();

    /// <param name="rows">At least one.</param>
    protected abstract Task StoreAsync(DeliveryRows rows, CancellationToken cancel);

    /// <summary>Asks which rows break a rule of their table.</summary>
    /// <returns>For each row, the reason or null.</returns>
    protected virtual Task<string?[]> FindRefusedAsync(DeliveryRows rows, CancellationToken cancel) =>
        Task.FromResult(new string?[rows.Count]);

    /// <returns>For each row, why it was refused, or null if it is stored.</returns>
    protected virtual async Task<string?[]> StoreAcceptedAsync(DeliveryRows rows, CancellationToken cancel)
    {
        string?[] reasons = await FindRefusedAsync(rows, cancel);
        using var buffer = new SampleBatch(0);
        await DeliverAsync(rows.Where(row => reasons[row] is null, buffer), cancel);
        return reasons;
    }

    /// <returns>The stored sensors with these ids, and perhaps others.</returns>
    protected abstract Task<List<SensorInfo>> FindSensorsAsync(long[] ids, CancellationToken cancel);

    protected abstract Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel);

    protected abstract Task RemoveAsync(TimeRange range, CancellationToken cancel);

    /// <summary>Such rows end up being dropped, so this is true only of errors that are known to be about one row.</summary>
    protected abstract bool BlamesRow(DatabaseException error);

    private static bool IsValid(DeliveryRows rows, int row) =>
        rows.TimeAt(row) is >= 0 and <= Micros.MaxTime
        && rows.SensorAt(row) is >= 0 and <= SensorInfo.MaxId
        && (rows.Samples is null || double.IsFinite(rows.Samples.Values[row]));

    private static void Validate(DeliveryRows rows)
    {
        if (rows.Key.Stream.Length == 0 || !rows.Key.Stream.All(letter => char.IsAsciiLetterOrDigit(letter) || letter == '-'))
        {
            throw new ArgumentException("A stream's name is made of letters, digits and hyphens.", nameof(rows));
        }

        for (int row = 0; row < rows.Count; row++)
        {
            if (!IsValid(rows, row))
            {
                throw new DatabaseException(DatabaseFault.Refused, ValidRow);
            }
        }
    }

    private async Task<IReadOnlyList<Refusal>> DeliverAcceptedAsync(DeliveryRows rows, CancellationToken cancel)
    {
        using var buffer = new SampleBatch(0);
        DeliveryRows valid = rows.Where(row => IsValid(rows, row), buffer);
        string?[] reasons = [];
        if (valid.Count > 0)
        {
            Task<string?[]> storing = StoreAcceptedAsync(valid, cancel);
            await ClassifyFaultAsync(storing);
            reasons = await storing;
        }

        List<Refusal> refusals = [];
        for (int row = 0, nextValid = 0; row < rows.Count; row++)
        {
            if ((IsValid(rows, row) ? reasons[nextValid++] : ValidRow) is string reason)
            {
                refusals.Add(new Refusal(row, reason));
            }
        }

        return refusals;
    }

    private async Task DeliverAsync(DeliveryRows rows, CancellationToken cancel)
    {
        Validate(rows);
        if (rows.Count > 0)
        {
            await ClassifyFaultAsync(StoreAsync(rows, cancel));
        }
    }

    /// <summary>Lets a failure be a refusal if, and only if, a row is to blame.</summary>
    private async Task ClassifyFaultAsync(Task work)
    {
        try
        {
            await work;
        }
        catch (DatabaseException error) when (BlamesRow(error) != (error.Fault == DatabaseFault.Refused))
        {
            throw new DatabaseException(
                BlamesRow(error) ? DatabaseFault.Refused : DatabaseFault.Setup, error.Message, error.InnerException);
        }
    }
}
