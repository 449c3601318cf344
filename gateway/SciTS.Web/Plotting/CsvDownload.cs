using Microsoft.AspNetCore.Http;
using SciTS.Recordings;
using static System.FormattableString;

namespace SciTS.Web.Plotting;

/// <summary>A sensor's samples, as <c>scits query Q1</c> prints them.</summary>
internal static class CsvDownload
{
    private const int MostSamples = 1_000_000;
    private const int RowsAtOnce = 2_000;

    /// <summary>
    /// It reads all before it sends, so that a failure gives no half file and a slow client holds no query open.
    /// </summary>
    public static async Task SendAsync(
        IMonitoringDatabase database, SensorInfo sensor, TimeRange range, HttpResponse response, CancellationToken cancel)
    {
        List<TimedValue> samples = await ReadAsync(database, sensor.Id, range, cancel);
        response.ContentType = "text/csv; charset=utf-8";
        using var text = new StringWriter();
        using var csv = new CsvOutput(text, "time", "sensor", "value");
        foreach (TimedValue[] some in samples.Chunk(RowsAtOnce).DefaultIfEmpty([]))
        {
            Array.ForEach(some, sample => csv.Time(sample.Time).Text(sensor.Name).Number(sample.Value).EndRow());
            csv.Flush();
            await response.WriteAsync(text.ToString(), cancel);
            text.GetStringBuilder().Clear();
        }
    }

    private static async Task<List<TimedValue>> ReadAsync(
        IMonitoringDatabase database, long sensor, TimeRange range, CancellationToken cancel)
    {
        await using IQueryReader reader = await database.OpenReaderAsync(SampleTable.Monitoring, cancel);
        double count = 0;
        await reader.ReadAsync(new AggregateQuery(range, [sensor], Aggregate.Count), row => count = row.Value ?? 0, cancel);
        if (count > MostSamples)
        {
            throw new BadInputException(
                Invariant($"The range has {count:N0} samples, and a download at most {MostSamples:N0}. Choose a shorter one."));
        }

        var samples = new List<TimedValue>((int)count);
        await reader.ReadAsync(
            new RawQuery(range, [sensor]), row => samples.Add(new TimedValue(row.Time, row.Value!.Value)), cancel);
        return samples;
    }
}
