using SciTS.Gateway.Logging;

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
}

/// <summary>How a source is doing. The source writes it; the log, /healthz, /metrics and the ledger's sensors read it.</summary>
public sealed class SourceStatus(string name, ThrottledLog log)
{
    private readonly long[] counters = new long[Enum.GetValues<SourceCounter>().Length];

    public string Name => name;

    /// <summary>Why the source is down; null while it is up.</summary>
    public string? Problem { get; private set; } = "It has not connected yet.";

    /// <summary>Rises with each failure, so that even one too short to be seen in <see cref="Problem"/> shows.</summary>
    public int Outages { get; private set; }

    /// <summary>Sensors that are being read.</summary>
    public int Sensors { get; set; }

    /// <summary>Sensors that are asked for, but that the server does not give.</summary>
    public int FailedSensors { get; set; }

    public long this[SourceCounter counter] => Interlocked.Read(ref counters[(int)counter]);

    public void Count(SourceCounter counter, long amount = 1) => Interlocked.Add(ref counters[(int)counter], amount);

    public void Up(string detail)
    {
        if (Problem is not null)
        {
            Problem = null;
            log.Info(name, detail);
        }
    }

    public void Down(string problem)
    {
        Problem = problem;
        Outages++;
        log.Error(name, problem);
    }

    public void Info(string message) => log.Info(name, message);

    public void Warn(string message) => log.Warning(name, message);
}
