using SciTS.Recordings;

namespace SciTS.Archive.Importing;

/// <summary>Whoever shows an import to the user.</summary>
public interface IImportObserver
{
    /// <param name="total">0 if it is not known.</param>
    /// <returns>Takes each further amount that is done.</returns>
    Action<long> Begin(string title, long total, string unit);

    void Warn(string warning);
}

/// <summary>
/// Brings a recording into the monitoring tables. It reads the whole file first, so a mistake on the last line stores
/// nothing, and a repeat is found wherever it lies.
/// </summary>
/// <param name="timeout">How long one request to the database may take.</param>
public sealed class Importer(IMonitoringDatabase database, TimeSpan timeout, IImportObserver observer)
{
    private const int SamplesPerReport = 1 << 16;

    /// <summary>Goes in front of each sensor's name.</summary>
    public string Prefix { get; init; } = "";

    /// <summary>How many samples are sorted, and later stored, at once. It sets the memory that an import takes.</summary>
    internal int SamplesAtOnce { get; init; } = 500_000;

    public async Task<ImportReport> RunAsync(string path, RecordingOptions options, CancellationToken cancel)
    {
        var deadline = new Deadline(database, timeout);
        using var sorter = new SampleSorter(SamplesAtOnce);
        ImportReport report;
        using (var recording = new RecordingReader(path, options))
        {
            // A wrong password should not wait for the end of a long file.
            await deadline.GetAsync(database.InspectAsync, cancel);
            Read(recording, sorter, path, cancel);
            RecordedSensor[] sensors = [.. recording.Sensors.Select(sensor => sensor with { Name = Prefix + sensor.Name })];
            report = new ImportReport(path, sensors, recording.Diagnostics);
        }

        Warn(report.Diagnostics.Warnings);
        if (sorter.Count == 0 && report.Diagnostics.UnusableCells > 0)
        {
            throw new BadInputException(
                $"{path}: no cell gives a sample, so nothing was imported. Correct the cells named above.");
        }

        if (sorter.Count == 0)
        {
            observer.Warn($"{path}: the file has no samples.");
        }

        await using var first = new ImportConnection(database, deadline);
        await using var second = new ImportConnection(database, deadline);

        // A server sorts and compresses one write on one core, so a long file keeps two on their way.
        ImportConnection[] connections =
            sorter.Count > SamplesAtOnce && database.Hosting == Hosting.Server ? [first, second] : [first];
        foreach (ImportConnection connection in connections)
        {
            await connection.OpenAsync(cancel);
        }

        long[] ids = await SensorIds.FindOrAddAsync(first, [.. report.Sensors], path, cancel);
        PortionWriter[] writers = Array.ConvertAll(connections, connection => new PortionWriter(connection, ids, report));
        var announcer = new ImportAnnouncer(database, deadline);
        await announcer.RunAsync(sorter.Period, () => StoreAsync(sorter, writers, report, cancel), cancel);
        Warn(report.Warnings);
        if (report.Times is (long firstTime, long lastTime))
        {
            // Closing a writer tells the summariser that its rows are all there.
            await first.DisposeAsync();
            await second.DisposeAsync();
            await new ImportUpkeep(database, observer).RunAsync(path, ids, firstTime, lastTime, cancel);
        }

        return report;
    }

    private void Read(RecordingReader recording, SampleSorter sorter, string path, CancellationToken cancel)
    {
        Action<long> advance = observer.Begin($"Reading {path}", recording.Length, "bytes");
        long reported = 0;
        while (recording.Read(out RecordedSample sample))
        {
            sorter.Add(sample);
            if (sorter.Count % SamplesPerReport == 0)
            {
                cancel.ThrowIfCancellationRequested();
                advance(recording.Position - reported);
                reported = recording.Position;
            }
        }
    }

    private async Task StoreAsync(SampleSorter sorter, PortionWriter[] writers, ImportReport report, CancellationToken cancel)
    {
        Action<long> advance = observer.Begin(
            $"Storing {Phrases.Count(sorter.Count, "sample")} in {database.Name}", sorter.Count, "samples");
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        Queue<PortionWriter> idle = new(writers);
        Queue<(PortionWriter Writer, Portion Portion, Task Sending)> busy = [];
        try
        {
            foreach (Portion portion in PortionCutter.Cut(sorter.Sorted(), SamplesAtOnce, writers.Length, report))
            {
                PortionWriter writer = idle.Dequeue();
                busy.Enqueue((writer, portion, Task.Run(() => writer.SendAsync(portion, stop.Token), stop.Token)));
                await FinishUntilAsync(stillBusy: writers.Length - 1);
            }

            await FinishUntilAsync(stillBusy: 0);
        }
        catch (Exception error) when (error is DatabaseException or OperationCanceledException)
        {
            observer.Warn("The import is incomplete. Run it again to store the rest.");
            throw;
        }
        finally
        {
            await stop.CancelAsync();
            await Task.WhenAll(busy.Select(each => each.Sending)).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            Array.ForEach(writers, writer => writer.Dispose());
        }

        async Task FinishUntilAsync(int stillBusy)
        {
            while (busy.Count > stillBusy)
            {
                (PortionWriter writer, Portion portion, Task sending) = busy.Dequeue();
                await sending;
                await writer.FinishAsync(portion, cancel);
                idle.Enqueue(writer);
                advance(portion.Taken);
            }
        }
    }

    private void Warn(IEnumerable<string> warnings)
    {
        foreach (string warning in warnings)
        {
            observer.Warn(warning);
        }
    }
}
