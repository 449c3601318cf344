namespace SciTS.Gateway.Sources;

/// <summary>
/// A source whose server may remember values. The gateway asks it for a period that a database lacks although the source was
/// read, as after a lost spool or a restored backup. The whole period is a gap for any other source.
/// </summary>
public interface IHistorySource : ISource
{
    /// <summary>
    /// Hands over the values of all its sensors in the period, and a gap for each stretch that it cannot bring back. It is
    /// called on an instance of its own, beside the one that is being read, so it makes its own connection. The values pass
    /// neither outlet nor spool: they raise no alarm, may come in any order, and may include some that are stored already.
    /// </summary>
    /// <param name="take">Copies the batch, and waits while the database cannot keep up.</param>
    /// <exception cref="SourceException">The connection failed. The gaps so far are dropped, and it is asked again.</exception>
    Task ReadHistoryAsync(HistoryRequest request, Func<SourceBatch, Task> take, CancellationToken cancel);
}

/// <param name="Period">It may end a few seconds from now. The gateway cuts the gaps down to what the database lacks.</param>
/// <param name="OwnSensor">The id for one gap that stands for all sensors, if none of them has a history.</param>
public sealed record HistoryRequest(TimeRange Period, long OwnSensor);
