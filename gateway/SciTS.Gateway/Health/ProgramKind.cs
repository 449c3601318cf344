namespace SciTS.Gateway.Health;

public enum CounterRole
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
internal sealed record ProgramCounter(CounterRole Role, string Path, string Label, string Unit);

/// <summary>A DAQ program that the page knows by the names of its counters. The first metric's name gives it away.</summary>
internal sealed record ProgramKind(string Section, string Folder, params ProgramCounter[] Counters)
{
    public static ProgramKind[] All { get; } =
    [
        new(
            "daq",
            "Receiver",
            new(CounterRole.Flow, "Total.Packets", "Packets", ""),
            new(CounterRole.Rate, "Total.Events", "Events", ""),
            new(CounterRole.Rate, "Total.Bytes", "Data", "B"),
            new(CounterRole.Gauge, "Total.RingOccupancy", "Fullest ring", "%"),
            new(CounterRole.Gauge, "Total.BufferOccupancy", "Disk buffer", "%"),
            new(CounterRole.Loss, "Total.Sequence.MissingEvents", "Missing from the sequence", "events"),
            new(CounterRole.Loss, "Total.Lost.NoFrame", "No free frame", "packets"),
            new(CounterRole.Loss, "Total.Lost.RingFull", "Ring full", "packets"),
            new(CounterRole.Loss, "Total.Lost.UnboundQueue", "Queue without a worker", "packets"),
            new(CounterRole.Loss, "Total.Lost.SocketFull", "Socket full", "packets"),
            new(CounterRole.Loss, "Total.InvalidPackets", "Invalid", "packets"),
            new(CounterRole.Loss, "Total.WrongSourcePort", "From a wrong source port", "packets"),
            new(CounterRole.Loss, "Total.SkippedEvents", "Outside the histogram", "events"),
            new(CounterRole.Loss, "Total.UnsavedPackets", "Disk buffer full", "packets"),
            new(CounterRole.Loss, "Total.UnwrittenBytes", "Refused by the disk", "bytes"),
            new(CounterRole.Fault, "Total.InterfaceDrops", "Dropped by the interface", "frames"),
            new(CounterRole.Fault, "Total.FailedSnapshots", "Not saved", "snapshots")),
        new(
            "dataflow",
            "Builder",
            new(CounterRole.Flow, "Triggers", "Triggers", ""),
            new(CounterRole.Flow, "BuiltEvents", "Built", ""),
            new(CounterRole.Gauge, "BufferOccupancy", "Buffer", "%"),
            new(CounterRole.Holdup, "BackPressure", "Held back", "%"),
            new(CounterRole.Gauge, "LivePeers", "Peers", ""),
            new(CounterRole.Loss, "IncompleteEvents", "Incomplete", "events"),
            new(CounterRole.Loss, "LostEvents", "Lost with a dead node", "events")),
        new(
            "dataflow",
            "Readout",
            new(CounterRole.Flow, "Triggers", "Triggers", ""),
            new(CounterRole.Flow, "Requests", "Requests", ""),
            new(CounterRole.Gauge, "BufferOccupancy", "Buffer", "%"),
            new(CounterRole.Holdup, "BackPressure", "Held back", "%"),
            new(CounterRole.Fault, "UnknownIds", "Not in the buffer", "ids"),
            new(CounterRole.Fault, "MalformedMessages", "Malformed", "messages")),
    ];

    public string Ending => $".{Folder}.{Counters[0].Path}";
}
