namespace SciTS.Gateway.Alarms;

/// <summary>A sensor's stay beyond one limit, from its first value there until the alarm clears or fails to begin.</summary>
/// <param name="since">By the sensor's clock.</param>
internal sealed class Breach(long since, TimeProvider clock)
{
    /// <summary>A time that is further ahead is wrong, and would make every later value look late.</summary>
    private const long MostAhead = Micros.Minute;
    private const long Jitter = 10 * Micros.Second;

    private static readonly TimeSpan TimeToTrustAClock = TimeSpan.FromMinutes(1);

    private readonly long began = clock.GetTimestamp();
    private long newest;
    private (long Lateness, long Timestamp)? firstLate;

    public long Since => since;

    /// <summary>The last value beyond the limit.</summary>
    public double Value { get; private set; }

    /// <summary>By the gateway's clock, for a sensor that sends nothing more.</summary>
    public long Age => (long)clock.GetElapsedTime(began).TotalMicroseconds;

    public void Add(long? time, double value)
    {
        (Value, firstLate) = (value, null);
        if (time > newest && time <= clock.Now() + MostAhead)
        {
            newest = time.Value;
        }
    }

    /// <summary>
    /// Whether a value inside the limit is news. An older one is not, unless such values keep in step with our clock for a
    /// while: then the sensor's clock was set back.
    /// </summary>
    public bool GivesWayTo(long? time)
    {
        if (time is not long moment || moment >= newest)
        {
            return true;
        }

        long lateness = clock.Now() - moment;
        if (firstLate is not (long first, long timestamp) || Math.Abs(lateness - first) > Jitter)
        {
            firstLate = (lateness, clock.GetTimestamp());
            return false;
        }

        return clock.GetElapsedTime(timestamp) >= TimeToTrustAClock;
    }
}
