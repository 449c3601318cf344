namespace SciTS.Sources.OpcUa;

/// <summary>When the server sent a message. Both times are on the gateway's clock.</summary>
/// <param name="Time">The time of receipt, if the server does not say.</param>
/// <param name="Earliest">It was sent no earlier than this, so it vouches for no later time.</param>
/// <param name="ClockOffset">How far the server's clock is ahead of the gateway's.</param>
internal readonly record struct Dispatch(long Time, long Earliest, long ClockOffset);

/// <summary>
/// Tells when a message was sent, however long it was on its way. The server stamps a message after it was asked for and
/// before it arrives, which bounds the offset between the clocks. The offset is taken as zero until a bound rules that out.
/// </summary>
internal sealed class ServerClock
{
    private readonly object gate = new();
    private long offset;

    public long Offset => Volatile.Read(ref offset);

    /// <summary>Takes the stamps of an answer that the server gave at once.</summary>
    public Dispatch TakeAnswer(Reply reply, long asked) => Take(reply, asked, boundsOffset: true);

    /// <summary>Takes the stamps of a notification message, which may be older than the request that fetched it.</summary>
    public Dispatch TakeNotification(Reply reply, long asked) => Take(reply, asked, boundsOffset: false);

    private Dispatch Take(Reply reply, long asked, bool boundsOffset)
    {
        long stamp = reply.Take<long>();
        long received = reply.Take<long>();
        lock (gate)
        {
            if (stamp == Reading.NoTime)
            {
                return new Dispatch(received, asked, offset);
            }

            if (boundsOffset)
            {
                offset = Math.Min(offset, stamp - asked);
            }

            offset = Math.Max(offset, stamp - received);
            return new Dispatch(stamp - offset, stamp - offset, offset);
        }
    }
}
