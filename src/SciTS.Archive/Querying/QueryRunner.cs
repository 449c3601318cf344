using System.Diagnostics;
using SciTS.Configuration.Text;

namespace SciTS.Archive.Querying;

/// <summary>Streams the answer to a question about the monitoring tables to standard output, as CSV.</summary>
/// <param name="timeout">How long the database may stay silent.</param>
public sealed class QueryRunner(IMonitoringDatabase database, QueryRequest request, long timeout)
{
    /// <summary>Past this, sending all events costs a database less than a list of ids does.</summary>
    private const int MostSensorsToList = 10_000;

    private static readonly TimeSpan WatchInterval = TimeSpan.FromMilliseconds(100);

    private string[] Header => request.Kind switch
    {
        QueryKind.Q1 or QueryKind.Q4 => ["time", "sensor", "value"],
        QueryKind.Q2 => ["time", "min", "max"],
        QueryKind.Q3 => ["value"],
        QueryKind.Q5 => ["time", "value"],
        QueryKind.Events => ["time", "sensor", "kind", "status", "text"],
        _ => ["sensor_id", "name", "source", "node", "unit"],
    };

    public async Task RunAsync(CancellationToken cancel)
    {
        request.Validate();
        using var output = new AnswerOutput(Header);
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        try
        {
            Task printing = Task.Run(() => PrintAsync(output, stop.Token), cancel);
            bool hasEnded = await WatchAsync(printing, output);
            if (!hasEnded)
            {
                await stop.CancelAsync();
            }

            await printing;
            output.Finish();
        }
        catch (OperationCanceledException) when (AnswerOutput.IsClosed)
        {
            // The reader has all that it wanted.
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw Failure($"{database.Address} sent nothing for {Spans.Format(timeout)}; ask for less, or raise --timeout.");
        }
        catch (DatabaseException error)
        {
            throw Failure(error.Message);
        }

        DatabaseException Failure(string message) =>
            new(DatabaseFault.Unavailable, output.HasRows ? $"{message} The output is incomplete." : message);
    }

    /// <returns>False if the output was closed or the database fell silent. Waiting for a slow reader is not silence.</returns>
    private async Task<bool> WatchAsync(Task printing, AnswerOutput output)
    {
        var silence = Stopwatch.StartNew();
        long seen = 0;
        while (true)
        {
            await Task.WhenAny(printing, Task.Delay(WatchInterval));
            if (printing.IsCompleted)
            {
                return true;
            }

            if (output.Steps != seen || long.IsOddInteger(seen))
            {
                seen = output.Steps;
                silence.Restart();
            }

            if (AnswerOutput.IsClosed || silence.Elapsed > Micros.ToTimeSpan(timeout))
            {
                return false;
            }
        }
    }

    private async Task PrintAsync(AnswerOutput output, CancellationToken cancel)
    {
        await using IMonitoringReader tables = await database.OpenMonitoringReaderAsync(cancel);
        var catalog = new SensorSelector(await tables.ReadSensorsAsync(cancel));
        SensorInfo[]? chosen = request.Sensors.Count == 0 ? null : catalog.Find(request.Sensors);
        if (request.Kind == QueryKind.Sensors)
        {
            Array.ForEach(chosen ?? catalog.All, output.Printing<SensorInfo>((csv, sensor) =>
                csv.Whole(sensor.Id).Text(sensor.Name).Text(sensor.Source).Text(sensor.Node).Text(sensor.Unit)));
        }
        else if (request.Kind == QueryKind.Events)
        {
            await PrintEventsAsync(tables, catalog, chosen, output, cancel);
        }
        else
        {
            await using IQueryReader samples = await database.OpenReaderAsync(SampleTable.Monitoring, cancel);
            await new SampleQueryPrinter(samples, request, output).PrintAsync(chosen!, cancel);
        }
    }

    private Task PrintEventsAsync(
        IMonitoringReader tables, SensorSelector catalog, SensorInfo[]? chosen, AnswerOutput output, CancellationToken cancel)
    {
        Dictionary<long, string> names = catalog.All.ToDictionary(sensor => sensor.Id, sensor => sensor.Name);
        Action<SensorEvent> print = output.Printing<SensorEvent>((csv, row) => csv
            .Time(row.Time)
            .Text(names.GetValueOrDefault(row.Sensor) ?? $"{row.Sensor}")
            .Text(row.Kind)
            .Text($"0x{row.Status:X8}")
            .Text(row.Text));
        if (chosen is null)
        {
            return tables.ReadEventsAsync(request.Range, sensors: null, print, cancel);
        }

        HashSet<long> sensors = [.. chosen.Select(sensor => sensor.Id)];
        HashSet<long> sources = [.. catalog.SourcesOf(chosen).Select(sensor => sensor.Id)];
        return tables.ReadEventsAsync(
            request.Range,
            sensors.Count > MostSensorsToList ? null : [.. sensors.Union(sources)],
            row =>
            {
                if (sensors.Contains(row.Sensor) || (row.Kind == EventKinds.Gap && sources.Contains(row.Sensor)))
                {
                    print(row);
                }
                else
                {
                    output.NoteProgress();
                }
            },
            cancel);
    }
}
