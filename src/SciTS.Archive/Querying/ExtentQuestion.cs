using SciTS.Archive.History;
using SciTS.Archive.Output;

namespace SciTS.Archive.Querying;

/// <summary>Finds the first and the last second in which each sensor has data, by ever finer trends.</summary>
internal sealed class ExtentQuestion(QuerySession session)
{
    /// <summary>Each divides the one before. All but the last are answered from summaries.</summary>
    private static readonly long[] Intervals = [100 * Micros.Day, Micros.Day, 15 * Micros.Minute, Micros.Second];

    public async Task AnswerAsync()
    {
        SensorInfo[] sensors = await session.SensorsAsync();
        IArchive archive = await session.ArchiveAsync();
        session.Output.Begin(Column.Sensor, new("from", ColumnType.Time), new("to", ColumnType.Time));
        foreach (SensorInfo sensor in sensors)
        {
            TimeRange[] periods = await FindAsync(archive, sensor.Id, session.Request.Range, Intervals[0]);
            long? from = periods is [var first, ..] ? (await NarrowAsync(archive, sensor.Id, first, end: 0)).From : null;
            long? to = periods is [.., var last] ? (await NarrowAsync(archive, sensor.Id, last, end: ^1)).To : null;
            await session.WriteAsync([[sensor.Name, from, to]]);
        }
    }

    private async Task<TimeRange> NarrowAsync(IArchive archive, long sensor, TimeRange period, Index end)
    {
        foreach (long interval in Intervals.Skip(1))
        {
            TimeRange[] finer = await FindAsync(archive, sensor, period, interval);
            period = finer is [] ? period : finer[end];
        }

        return period;
    }

    /// <summary>The buckets in which something is known of the sensor, cut to the range.</summary>
    private async Task<TimeRange[]> FindAsync(IArchive archive, long sensor, TimeRange range, long interval)
    {
        Answer<TrendRow> trend = await archive.TrendAsync(new TrendRequest([sensor], range, interval), session.Cancel);
        List<TrendRow> buckets = await trend.ToListAsync(session.Cancel);
        return
        [
            .. buckets.Where(row => row.Count > 0 || row.Known > 0)
                .Select(row => new TimeRange(Math.Max(row.Time, range.From), Math.Min(row.Time + interval, range.To))),
        ];
    }
}
