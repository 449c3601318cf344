namespace SciTS.Gateway.Notifying;

/// <summary>Lets a few messages go at once, and then makes news gather. No minute has more than eight messages.</summary>
internal sealed class MessagePace(TimeProvider clock)
{
    private const int MostPrompt = 5;

    private static readonly TimeSpan Window = TimeSpan.FromMinutes(1);
    private static readonly TimeSpan PauseInFlood = TimeSpan.FromSeconds(20);

    private readonly List<long> sent = [];

    public bool AllowsMessage()
    {
        sent.RemoveAll(timestamp => clock.GetElapsedTime(timestamp) > Window);
        return sent.Count < MostPrompt || clock.GetElapsedTime(sent[^1]) >= PauseInFlood;
    }

    public void CountMessage() => sent.Add(clock.GetTimestamp());
}
