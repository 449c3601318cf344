using System.Collections.Concurrent;
using System.Diagnostics;
using System.Threading.Channels;

namespace SciTS.Sources.OpcUa;

internal sealed class Subscription(uint id)
{
    public uint Id => id;

    /// <summary>The publishing interval, in milliseconds.</summary>
    public double Interval { get; set; } = 1_000;

    public TimeSpan KeepAlive { get; set; } = TimeSpan.FromSeconds(1);

    public int Items { get; set; }

    public bool IsFull { get; set; }

    public uint? NextSequence { get; set; }

    /// <summary>How long the loop had waited in all when this subscription was last heard.</summary>
    public TimeSpan? HeardAt { get; set; }

    public long CompleteUntil { get; set; }
}

/// <summary>
/// Asks for notifications as fast as the sequencer takes them. A lost message or a silent subscription ends the
/// connection, since the next one repairs every sensor or records the gap.
/// </summary>
internal sealed class PublishLoop(Session session, Sequencer sequencer)
{
    private const int Outstanding = 4;
    private static readonly TimeSpan WatchInterval = TimeSpan.FromSeconds(1);

    private readonly Channel<Reply?> replies = Channel.CreateUnbounded<Reply?>();
    private readonly ConcurrentDictionary<uint, Subscription> subscriptions = [];
    private readonly TaskCompletionSource subscribed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly List<(uint Subscription, uint Sequence)> toAcknowledge = [];

    /// <summary>It stands still while the spool holds the loop up, which is no fault of the server's.</summary>
    private readonly Stopwatch waited = new();

    private int outstanding = Outstanding;
    private bool broken;

    public Subscription Watch(uint id, double interval, uint keepAliveCount)
    {
        Subscription subscription = SubscriptionOf(id);
        subscription.Interval = interval;
        subscription.KeepAlive = TimeSpan.FromMilliseconds(Math.Min(interval * Math.Max(keepAliveCount, 1), int.MaxValue));
        subscribed.TrySetResult();
        return subscription;
    }

    public async Task RunAsync(CancellationToken cancel)
    {
        await subscribed.Task.WaitAsync(cancel);
        for (int i = 0; i < outstanding; i++)
        {
            Ask();
        }

        Task? arrival = null;
        while (true)
        {
            arrival ??= replies.Reader.WaitToReadAsync(cancel).AsTask();
            waited.Start();
            await arrival.WaitAsync(WatchInterval, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            waited.Stop();
            cancel.ThrowIfCancellationRequested();
            if (arrival.IsCompleted && replies.Reader.TryRead(out Reply? reply))
            {
                arrival = null;
                await HandleAsync(reply);
            }

            CheckSilence();
        }
    }

    public async Task DrainAsync()
    {
        while (!broken && replies.Reader.TryRead(out Reply? reply) && reply is { Status.IsBad: false })
        {
            await HandleAsync(reply);
        }
    }

    private Subscription SubscriptionOf(uint id) => subscriptions.GetOrAdd(id, _ => new Subscription(id));

    private void Ask()
    {
        Request request =
            new Request(ChildCommand.Publish).PutEach(toAcknowledge, (each, ack) => each.Put(ack.Subscription).Put(ack.Sequence));
        toAcknowledge.Clear();
        session.Child.Send(request, reply => replies.Writer.TryWrite(reply));
    }

    private async Task HandleAsync(Reply? answer)
    {
        if (answer is { SessionLost: false, Status.Name: "BadTimeout" })
        {
            Ask();
            return;
        }

        if (answer is { Status.Name: "BadTooManyPublishRequests" })
        {
            outstanding--;
            if (outstanding > 0)
            {
                return;
            }
        }

        // Until this message proves to be the next one, nothing after it may be published.
        broken = true;
        using Reply reply = session.Child.Check(answer, "Publish");
        Subscription subscription = SubscriptionOf(reply.Take<uint>());
        (uint sequence, bool isKeepAlive, bool hasMore) = (reply.Take<uint>(), reply.TakeFlag(), reply.TakeFlag());
        if (reply.TakeStatus() is { Code: not 0 } change)
        {
            throw new OpcUaException($"The server ended the subscription ({change}).");
        }

        Follow(subscription, sequence, isKeepAlive);
        broken = false;
        Ask();
        await sequencer.AcceptAsync(reply, received =>
        {
            // A change may wait one interval to be sampled, and another to be published.
            long lag = (long)(2 * subscription.Interval * Micros.Millisecond);
            subscription.CompleteUntil = hasMore ? subscription.CompleteUntil : received - lag;
            return subscriptions.Min(each => each.Value.CompleteUntil);
        });
    }

    /// <summary>A keep-alive carries the number that the next message will have. The numbers wrap around to 1.</summary>
    private void Follow(Subscription subscription, uint sequence, bool isKeepAlive)
    {
        subscription.HeardAt = waited.Elapsed;
        if (subscription.NextSequence is uint expected && (int)(sequence - expected) > 0)
        {
            throw new OpcUaException($"A notification message was lost: number {sequence} came in place of {expected}.");
        }

        if (!isKeepAlive)
        {
            subscription.NextSequence = Math.Max(sequence + 1, 1);
            toAcknowledge.Add((subscription.Id, sequence));
        }
    }

    private void CheckSilence()
    {
        foreach ((_, Subscription subscription) in subscriptions)
        {
            subscription.HeardAt ??= waited.Elapsed;
            TimeSpan silence = waited.Elapsed - subscription.HeardAt.Value;
            if (silence > subscription.KeepAlive + session.Timeout)
            {
                throw new OpcUaException("The subscription has gone silent: neither values nor keep-alives arrive.");
            }
        }
    }
}
