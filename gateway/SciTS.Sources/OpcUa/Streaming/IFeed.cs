namespace SciTS.Sources.OpcUa;

/// <summary>A way to get live values into the sequencer.</summary>
internal interface IFeed
{
    /// <summary>Starts reading the sensors.</summary>
    /// <returns>Those that the server refused, and why.</returns>
    Task<List<(Sensor Sensor, string Reason)>> AddAsync(IReadOnlyList<Sensor> sensors, CancellationToken cancel);

    /// <summary>Ends only by an exception.</summary>
    Task RunAsync(CancellationToken cancel);

    /// <summary>Hands over what arrived after <see cref="RunAsync"/> was cancelled.</summary>
    Task DrainAsync();
}
