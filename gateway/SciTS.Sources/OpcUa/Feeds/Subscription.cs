namespace SciTS.Sources.OpcUa;

internal sealed class Subscription(uint id)
{
    private const long StallSlack = 500 * Micros.Millisecond;

    private long? lastSent;
    private bool hasMoreOfStall;
    private long emptiedAt;

    /// <summary>The gateway's time up to which its messages hold every change.</summary>
    public long CompleteUntil { get; private set; }

    public uint Id => id;

    /// <summary>The publishing interval, in milliseconds.</summary>
    public double Interval { get; set; } = 1_000;

    public TimeSpan KeepAlive { get; set; } = TimeSpan.FromSeconds(1);

    public int Items { get; set; }

    public bool IsFull { get; set; }

    public uint? NextSequence { get; set; }

    /// <summary>How long the loop had waited in all when this subscription was last heard.</summary>
    public TimeSpan? HeardAt { get; set; }

    /// <summary>Whether the session was resumed, and no message of this subscription has been taken since.</summary>
    public bool IsUnproven { get; set; }

    private long IntervalMicros => (long)(Interval * Micros.Millisecond);

    /// <summary>Puts its next message in the context of those before.</summary>
    public Notification Receive(Dispatch dispatch, bool hasMore)
    {
        long longestPause = (long)KeepAlive.TotalMicroseconds + IntervalMicros + StallSlack;
        bool followsStall = hasMoreOfStall || dispatch.Time - lastSent > longestPause;
        (lastSent, hasMoreOfStall) = (dispatch.Time, followsStall && hasMore);
        return new Notification(dispatch, CompleteUntil, emptiedAt, followsStall);
    }

    /// <summary>Takes note of a message that left nothing in the server's queues.</summary>
    /// <param name="delay">How far the server is behind with its own sources.</param>
    public void Vouch(long sent, long delay)
    {
        // A change may wait one interval to be sampled, and another to be published.
        emptiedAt = sent - (2 * IntervalMicros);
        CompleteUntil = emptiedAt - delay;
    }
}
