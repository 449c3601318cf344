namespace SciTS.Gateway.Sources;

/// <summary>What a source counts. The names, in snake case, are public: they appear in /metrics and as sensors.</summary>
public enum SourceCounter
{
    /// <summary>Samples and events that were spooled.</summary>
    Received,

    /// <summary>Repeats of a sensor's last value, which were left out.</summary>
    Repeats,

    /// <summary>Values that are older than their sensor's last one.</summary>
    OutOfOrder,

    /// <summary>Values fetched from the server's history.</summary>
    Backfilled,

    /// <summary>Times that the server said it had dropped values from a full queue.</summary>
    Overflows,

    /// <summary>Values without a usable source time, which got the server's or the gateway's.</summary>
    TimeFallbacks,

    Gaps,
    Reconnects,

    /// <summary>Values that were stored under a time far from the gateway's clock.</summary>
    DoubtfulTimes,

    /// <summary>Values that were cut, or whose text had to be changed, so that they could be stored.</summary>
    AlteredValues,
}
