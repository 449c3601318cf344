namespace SciTS.Gateway.Health;

internal enum Role
{
    /// <summary>A counter whose rate is drawn.</summary>
    Flow,

    /// <summary>A counter whose rate is only stated.</summary>
    Rate,

    /// <summary>A value that is shown as it is.</summary>
    Gauge,

    /// <summary>A counter of lost data.</summary>
    Loss,

    /// <summary>A counter of things that went wrong without a known loss.</summary>
    Fault,

    /// <summary>A counter of the seconds for which triggers were held back. It is shown as a share of the time.</summary>
    Holdup,
}

/// <param name="Path">The end of its sensor's name, after the program's folder.</param>
internal sealed record ProgramCounter(Role Role, string Path, string Label, string Unit);

/// <summary>A DAQ program that the page knows by the names of its counters. The first metric's name gives it away.</summary>
internal sealed record ProgramKind(string Section, string Folder, params ProgramCounter[] Counters)
{
    public static ProgramKind[] All { get; } =
    [
        new(
            "daq",
            "Receiver",
            new(Role.Flow, "Total.Packets", "Packets", ""),
            new(Role.Rate, "Total.Events", "Events", ""),
            new(Role.Rate, "Total.Bytes", "Data", "B"),
            new(Role.Gauge, "Total.RingOccupancy", "Fullest ring", "%"),
            new(Role.Gauge, "Total.BufferOccupancy", "Disk buffer", "%"),
            new(Role.Loss, "Total.Sequence.MissingEvents", "Missing from the sequence", "events"),
            new(Role.Loss, "Total.Lost.NoFrame", "No free frame", "packets"),
            new(Role.Loss, "Total.Lost.RingFull", "Ring full", "packets"),
            new(Role.Loss, "Total.Lost.UnboundQueue", "Queue without a worker", "packets"),
            new(Role.Loss, "Total.Lost.SocketFull", "Socket full", "packets"),
            new(Role.Loss, "Total.InvalidPackets", "Invalid", "packets"),
            new(Role.Loss, "Total.SkippedEvents", "Outside the histogram", "events"),
            new(Role.Loss, "Total.UnsavedPackets", "Disk buffer full", "packets"),
            new(Role.Loss, "Total.UnwrittenBytes", "Refused by the disk", "bytes")),
        new(
            "dataflow",
            "Builder",
            new(Role.Flow, "Triggers", "Triggers", ""),
            new(Role.Flow, "BuiltEvents", "Built", ""),
            new(Role.Gauge, "BufferOccupancy", "Buffer", "%"),
            new(Role.Holdup, "BackPressure", "Held back", "%"),
            new(Role.Gauge, "LivePeers", "Peers", ""),
            new(Role.Loss, "IncompleteEvents", "Incomplete", "events"),
            new(Role.Loss, "LostEvents", "Lost with a dead node", "events")),
        new(
            "dataflow",
            "Readout",
            new(Role.Flow, "Triggers", "Triggers", ""),
            new(Role.Flow, "Requests", "Requests", ""),
            new(Role.Gauge, "BufferOccupancy", "Buffer", "%"),
            new(Role.Holdup, "BackPressure", "Held back", "%"),
            new(Role.Fault, "UnknownIds", "Not in the buffer", "ids"),
            new(Role.Fault, "MalformedMessages", "Malformed", "messages")),
    ];

    public string Ending => $".{Folder}.{Counters[0].Path}";
}
