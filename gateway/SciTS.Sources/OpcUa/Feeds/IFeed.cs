namespace SciTS.Sources.OpcUa;

/// <summary>A way to get live values into the sequencer.</summary>
internal interface IFeed
{
    /// <summary>Whether, after a fault, the server may still hold values that another run in this session would get.</summary>
    bool CanResume { get; }

    /// <summary>Starts reading the sensors.</summary>
    /// <returns>Those that the server refused, and why.</returns>
    Task<List<(Sensor Sensor, string Reason)>> AddAsync(IReadOnlyList<Sensor> sensors, CancellationToken cancel);

    Task RemoveAsync(IReadOnlyList<Sensor> sensors, CancellationToken cancel);

    /// <summary>Ends only by an exception.</summary>
    Task RunAsync(CancellationToken cancel);

    /// <summary>Hands over what arrived after <see cref="RunAsync"/> was cancelled.</summary>
    Task DrainAsync();
}
