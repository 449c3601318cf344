namespace SciTS.Sources.OpcUa;

/// <summary>The values that a sensor may lack: those after <paramref name="From"/> and before <paramref name="Until"/>.</summary>
internal sealed record Hole(Sensor Sensor, long From, long Until, int Attempt = 1)
{
    /// <summary>Whether the history holds a value from before the hole, and so leaves nothing out at its start.</summary>
    public bool ReachesBack { get; set; }

    /// <summary>Whether the history holds a value from after the hole.</summary>
    public bool ReachesEnd { get; set; }

    /// <summary>Why the server gave no history, or not all of it.</summary>
    public Status? Refusal { get; set; }
}
