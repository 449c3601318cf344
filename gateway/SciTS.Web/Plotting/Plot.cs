using SciTS.Gateway.Alarms;

namespace SciTS.Web.Plotting;

/// <summary>A sensor's course over a range, in a size that does not depend on the range.</summary>
/// <param name="IsShortened">Whether it starts later than was asked, since the range has too many events.</param>
/// <param name="Interval">The buckets' length. With 1, each is a sample.</param>
/// <param name="Lines">Nothing is known of the value between one line and the next.</param>
/// <param name="Events">The newest few, and the newest first.</param>
internal sealed record Plot(
    SensorInfo Sensor,
    AlarmLimits? Limits,
    TimeRange Range,
    bool IsShortened,
    long Interval,
    List<List<PlotSegment>> Lines,
    List<PlotPeriod> Periods,
    SensorEvent[] Events);

/// <summary>A bucket or, with a <paramref name="Count"/> of 0, a time in which the value stayed as it was.</summary>
internal sealed record PlotSegment(long From, long To, double Min, double Mean, double Max, long Count);

/// <summary>A sample, or a bucket that has samples.</summary>
/// <param name="Last">The value that holds until the next step.</param>
/// <param name="EndsWithNumber">Whether the sensor has recovered from any bad reading within the bucket.</param>
internal sealed record MeasuredStep(PlotSegment Segment, double Last, bool EndsWithNumber = true);

/// <param name="Kind">That of the event that began it.</param>
internal sealed record PlotPeriod(long From, long To, string Kind, string Text);

/// <summary>What the gateway knows of a sensor beyond the database.</summary>
/// <param name="GapHolders">The sensors under which the gaps of its whole source are stored.</param>
/// <param name="StoredUntil">Up to when the database would have a change of it. Null if this gateway does not read it.</param>
internal sealed record PlotSubject(
    SensorInfo Sensor, IEnumerable<long> GapHolders, AlarmLimits? Limits, long? StoredUntil, bool SourceIsDown);
