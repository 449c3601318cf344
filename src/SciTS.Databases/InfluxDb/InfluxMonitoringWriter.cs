using System.Buffers;
using System.Text;
using SciTS.Databases.Monitoring;
using SciTS.Databases.Shared;

namespace SciTS.Databases.InfluxDb;

/// <summary>A row always makes the same point, so a repeat overwrites it, and a delivery can go in several requests.</summary>
internal sealed class InfluxMonitoringWriter(InfluxSession session) : MonitoringWriter
{
    /// <summary>With these, a body stays well under 10 MB, the lowest of the servers' default limits.</summary>
    private const int SamplesPerBody = 50_000;
    private const int TextBytesPerBody = 4_000_000;

    /// <summary>How 1.x, 2.x and 3 say that a point is at fault.</summary>
    private static readonly string[] RowErrors =
        ["field type conflict", "invalid column type", "beyond retention policy", "outside retention policy", "unable to parse"];

    private readonly LineEncoder encoder = new(SampleTable.Monitoring);
    private readonly SampleBatch buffer = new(0);

    public static DatabaseException CannotDelete(InfluxSession session) => new(
        DatabaseFault.Setup,
        $"{session.Url.Server} is version 3, which cannot delete rows; give its database a retention period instead.");

    public override ValueTask DisposeAsync()
    {
        session.Dispose();
        buffer.Dispose();
        return ValueTask.CompletedTask;
    }

    protected override async Task StoreAsync(DeliveryRows rows, CancellationToken cancel)
    {
        if (rows.Samples is null)
        {
            await SendAsync(MonitoringLines.Of(rows.Key, rows.Events), cancel);
            return;
        }

        for (int first = 0; first < rows.Count; first += SamplesPerBody)
        {
            await session.WriteAsync(
                encoder.Encode(rows.Slice(first, Math.Min(rows.Count, first + SamplesPerBody), buffer).Samples!), cancel);
        }
    }

    protected override async Task<string?[]> StoreAcceptedAsync(DeliveryRows rows, CancellationToken cancel)
    {
        string[] eventLines = [.. MonitoringLines.Of(rows.Key, rows.Events)];
        var search = new DroppedPointSearch(rows, SendSomeAsync, BlamesRow);
        int longestLine = eventLines.Select(Encoding.UTF8.GetByteCount).Append(1).Max();
        return await search.RunAsync(rowsPerRequest: Math.Clamp(TextBytesPerBody / longestLine, 1, SamplesPerBody));

        Task SendSomeAsync(ArraySegment<int> some)
        {
            if (rows.Samples is not SampleBatch samples)
            {
                return SendAsync(some.Select(row => eventLines[row]), cancel);
            }

            buffer.Clear();
            foreach (int row in some)
            {
                buffer.Add(samples.Times[row], samples.Sensors[row], samples.Values[row]);
            }

            return session.WriteAsync(encoder.Encode(buffer), cancel);
        }
    }

    protected override async Task<List<SensorInfo>> FindSensorsAsync(long[] ids, CancellationToken cancel)
    {
        List<SensorInfo> found = [];
        foreach (long[] some in ids.Chunk(InfluxQl.MostLookups))
        {
            found.AddRange(await InfluxMonitoringReader.ReadSensorsAsync(session, some, cancel));
        }

        return found;
    }

    protected override Task SaveSensorsAsync(SensorInfo[] sensors, CancellationToken cancel) =>
        SendAsync(sensors.Select(MonitoringLines.Of), cancel);

    /// <summary>Shards are not dropped, since they hold other measurements too.</summary>
    protected override async Task RemoveAsync(TimeRange range, CancellationToken cancel)
    {
        if (!session.Generation.CanDeleteRows)
        {
            throw CannotDelete(session);
        }

        foreach (string table in MonitoringTables.Timed)
        {
            await session.ExecuteAsync($"DELETE FROM {table} WHERE {InfluxQl.Selecting(sensors: null, range)}", cancel);
        }
    }

    protected override bool BlamesRow(DatabaseException error) =>
        error.InnerException is ServerErrorException { Message: var text }
        && Array.Exists(RowErrors, words => text.Contains(words, StringComparison.OrdinalIgnoreCase));

    private async Task SendAsync(IEnumerable<string> lines, CancellationToken cancel)
    {
        var body = new ArrayBufferWriter<byte>();
        foreach (string line in lines)
        {
            if (body.WrittenCount > TextBytesPerBody)
            {
                await session.WriteNanosecondsAsync(body.WrittenMemory, cancel);
                body.ResetWrittenCount();
            }

            Encoding.UTF8.GetBytes(line, body);
        }

        await session.WriteNanosecondsAsync(body.WrittenMemory, cancel);
    }
}
