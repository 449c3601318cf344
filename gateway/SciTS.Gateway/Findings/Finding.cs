namespace SciTS.Gateway.Findings;

/// <summary>The severity of a finding, from the best to the worst.</summary>
public enum Level
{
    Good,

    /// <summary>Something is wrong, but no data is lost by it.</summary>
    Attention,

    /// <summary>Data was lost lately.</summary>
    Lost,

    /// <summary>Values do not reach the spool. A server's history may still bring them back.</summary>
    Unrecorded,
    Losing,
}

/// <summary>Something that is wrong right now. The log, /healthz and the page all show it.</summary>
/// <param name="Where">Such as "source plant" or "daq.Receiver".</param>
/// <param name="Kind">A fixed word, such as "down". Scripts and alarms rely on it, while the sentence may change.</param>
/// <param name="Sensor">The one whose plot shows it.</param>
public sealed record Finding(Level Level, string Where, string Kind, string What, long? Sensor = null)
{
    /// <summary>The same for as long as the finding stands, whenever it returns, and in every run.</summary>
    public string Key => $"{Where}/{Kind}";

    /// <summary>When it began to stand.</summary>
    public long Since { get; init; }

    /// <summary>Whether /healthz answers 503 because of it.</summary>
    public bool IsFault { get; init; } = Level >= Level.Lost;

    /// <summary>Whether data could be lost behind it without any counter showing that.</summary>
    public bool MayHideLoss { get; init; }

    /// <summary>Whether it is too ordinary to become an alarm, as the pause between two runs is.</summary>
    internal bool WakesNobody { get; init; }

    /// <summary>Whether the part that found it has logged its beginning.</summary>
    internal bool IsLogged { get; init; }
}
