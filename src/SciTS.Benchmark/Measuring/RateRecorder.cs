using MathNet.Numerics.Statistics;
using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Measuring;

/// <summary>Follows the ingestion rate as the table grows: by the minute, and by each tenth of the rows.</summary>
internal sealed class RateRecorder(long plannedRows)
{
    private const int Parts = 10;
    private const int SecondsPerMinute = 60;

    private readonly List<Mark> minutes = [default];
    private readonly List<Mark> parts = [default];
    private Mark latest;

    public void Record(double seconds, long rows)
    {
        while (seconds >= minutes.Count * SecondsPerMinute)
        {
            minutes.Add(latest with { Seconds = minutes.Count * SecondsPerMinute });
        }

        latest = new Mark(Math.Max(seconds, latest.Seconds), latest.Rows + rows);
        if (latest.Rows * Parts / plannedRows > parts[^1].Rows * Parts / plannedRows && latest.Seconds > parts[^1].Seconds)
        {
            parts.Add(latest);
        }
    }

    public double? RowsPerSecond => latest.Seconds > 0 ? latest.Rows / latest.Seconds : null;

    /// <summary>The last minute is as long as it lasted.</summary>
    public RatePoint[] PerMinute() => Rates(latest.Seconds > minutes[^1].Seconds ? [.. minutes, latest] : minutes);

    public RatePoint[] BySize() => Rates(parts);

    /// <summary>
    /// From the spread of the tenths. Single batches would overstate the certainty, since neighbours share their stalls.
    /// </summary>
    public Interval? Interval() => RowsPerSecond is double rate
        ? Confidence.OfMean(new RunningStatistics(BySize().Select(part => 1 / part.RowsPerSecond)), rate)
        : null;

    private static RatePoint[] Rates(List<Mark> marks) =>
        [.. marks.Zip(marks.Skip(1), RateBetween)];

    private static RatePoint RateBetween(Mark from, Mark to) =>
        new(to.Seconds, to.Rows, (to.Rows - from.Rows) / (to.Seconds - from.Seconds));

    private readonly record struct Mark(double Seconds, long Rows);
}
