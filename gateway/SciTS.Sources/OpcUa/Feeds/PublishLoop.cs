using System.Collections.Concurrent;
using System.Diagnostics;
using System.Threading.Channels;

namespace SciTS.Sources.OpcUa;

/// <summary>
/// Asks for notifications as fast as the sequencer takes them, and asks again for a message that was lost on its way.
/// If the server no longer has that, the session ends, since the next one repairs every sensor or records the gap.
/// </summary>
internal sealed class PublishLoop(Session session, Sequencer sequencer, LiveValues live)
{
    private const int Outstanding = 4;
    private static readonly TimeSpan WatchInterval = TimeSpan.FromSeconds(1);

    private readonly ConcurrentDictionary<uint, Subscription> subscriptions = [];
    private readonly TaskCompletionSource subscribed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly List<(uint Subscription, uint Sequence)> toAcknowledge = [];

    /// <summary>It stands still while the spool holds the loop up, which is no fault of the server's.</summary>
    private readonly Stopwatch waited = new();

    private Channel<(Reply? Reply, long Asked)> answers = Channel.CreateUnbounded<(Reply?, long)>();
    private int outstanding = Outstanding;

    /// <summary>Whether the server has shown that the subscriptions cannot go on without a hole.</summary>
    private bool isBroken;

    /// <summary>A subscription that gave nothing since the last resumption would give nothing after another.</summary>
    public bool CanResume =>
        !isBroken && !subscriptions.IsEmpty && subscriptions.Values.All(each => each is { NextSequence: > 0, IsUnproven: false });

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
        answers = Channel.CreateUnbounded<(Reply?, long)>();
        foreach (Subscription subscription in subscriptions.Values)
        {
            (subscription.HeardAt, subscription.IsUnproven) = (null, true);
        }

        await subscribed.Task.WaitAsync(cancel);
        for (int i = 0; i < outstanding; i++)
        {
            Ask();
        }

        Task? arrival = null;
        while (true)
        {
            arrival ??= answers.Reader.WaitToReadAsync(cancel).AsTask();
            waited.Start();
            await arrival.WaitAsync(WatchInterval, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            waited.Stop();
            cancel.ThrowIfCancellationRequested();
            if (arrival.IsCompleted && answers.Reader.TryRead(out var answer))
            {
                arrival = null;
                await HandleAsync(answer.Reply, answer.Asked, cancel);
            }

            CheckSilence();
        }
    }

    public async Task DrainAsync()
    {
        while (!isBroken && answers.Reader.TryRead(out var answer) && answer.Reply is { Status.IsBad: false })
        {
            using Reply reply = answer.Reply;
            (Subscription subscription, bool hasMore, Message message) = TakePublished(reply, answer.Asked);
            if (message.Change.Code != 0 || DistanceOf(message, subscription) > 0)
            {
                return;
            }

            await AcceptAsync(subscription, message, reply, hasMore);
        }
    }

    /// <summary>How many messages are missing before this one. A keep-alive carries the number of the next message.</summary>
    private static int DistanceOf(Message message, Subscription subscription) =>
        (int)(message.Sequence - (subscription.NextSequence ?? message.Sequence));

    private Subscription SubscriptionOf(uint id) => subscriptions.GetOrAdd(id, _ => new Subscription(id));

    private void Ask()
    {
        Request request =
            new Request(ChildCommand.Publish).PutEach(toAcknowledge, (each, ack) => each.Put(ack.Subscription).Put(ack.Sequence));
        toAcknowledge.Clear();
        (ChannelWriter<(Reply?, long)> writer, long asked) = (answers.Writer, Micros.Now);
        session.Child.Send(request, reply => writer.TryWrite((reply, asked)));
    }

    private async Task HandleAsync(Reply? answer, long asked, CancellationToken cancel)
    {
        if (answer is { SessionLost: false, Status.Name: "BadTimeout" })
        {
            Ask();
            return;
        }

        if (answer is { Status.Name: "BadTooManyPublishRequests" } && outstanding > 1)
        {
            outstanding--;
            return;
        }

        isBroken = answer is { SessionLost: false, Status.IsBad: true };
        using Reply reply = session.Child.Check(answer, "Publish");
        (Subscription subscription, bool hasMore, Message message) = TakePublished(reply, asked);
        while (DistanceOf(message, subscription) > 0)
        {
            await RepublishAsync(subscription, subscription.NextSequence!.Value, cancel);
        }

        await AcceptAsync(subscription, message, reply, hasMore);
    }

    private (Subscription, bool HasMore, Message) TakePublished(Reply reply, long asked) =>
        (SubscriptionOf(reply.Take<uint>()), reply.TakeFlag(), TakeMessage(reply, asked));

    private Message TakeMessage(Reply reply, long asked) =>
        new(reply.Take<uint>(), reply.TakeFlag(), reply.TakeStatus(), session.Clock.TakeNotification(reply, asked));

    private async Task RepublishAsync(Subscription subscription, uint sequence, CancellationToken cancel)
    {
        string refused = "it sent another";
        try
        {
            Request request = new Request(ChildCommand.Republish).Put(subscription.Id).Put(sequence);
            using Reply reply = await session.CallAsync("Republish", request, cancel);
            Message message = TakeMessage(reply, asked: Reading.NoTime);
            if (message.Sequence == sequence && !message.IsKeepAlive)
            {
                await AcceptAsync(subscription, message, reply, hasMore: true, isRepublished: true);
                return;
            }
        }
        catch (RefusalException refusal)
        {
            refused = refusal.Status.Name;
        }

        isBroken = true;
        throw new OpcUaException($"A notification message was lost, and the server does not send it again ({refused}).");
    }

    private async Task AcceptAsync(
        Subscription subscription, Message message, Reply values, bool hasMore, bool isRepublished = false)
    {
        if (message.Change.Code != 0)
        {
            isBroken = true;
            throw new OpcUaException($"The server ended the subscription ({message.Change}).");
        }

        // Answers may overtake each other, and the one that was overtaken has been fetched with Republish by now.
        bool isRepeat = !message.IsKeepAlive && DistanceOf(message, subscription) is < 0 and >= -Outstanding;
        if (!message.IsKeepAlive && !isRepeat)
        {
            // The numbers wrap around to 1.
            subscription.NextSequence = Math.Max(message.Sequence + 1, 1);
            toAcknowledge.Add((subscription.Id, message.Sequence));
        }

        if (!isRepublished)
        {
            Ask();
        }

        if (isRepeat)
        {
            return;
        }

        subscription.NextSequence ??= Math.Max(message.Sequence, 1);
        (subscription.HeardAt, subscription.IsUnproven) = (waited.Elapsed, false);
        await sequencer.InTurnAsync(() =>
        {
            long delay = live.Accept(values, subscription.Receive(message.Dispatch, hasMore && !isRepublished));
            if (!hasMore)
            {
                subscription.Vouch(message.Dispatch.Earliest, delay);
            }

            sequencer.Vouch(subscriptions.Min(each => each.Value.CompleteUntil));
        });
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

    /// <param name="Change">Good, unless the subscription has ended.</param>
    private readonly record struct Message(uint Sequence, bool IsKeepAlive, Status Change, Dispatch Dispatch);
}
