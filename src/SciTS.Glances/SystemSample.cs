namespace SciTS.Glances;

/// <summary>A machine's load at one moment. A figure is null where Glances has none, as for I/O wait on Windows.</summary>
public sealed record SystemSample
{
    /// <summary>When Glances answered, by this machine's clock.</summary>
    public required long Time { get; init; }

    /// <summary>The percentages and rates are means over this many seconds before <see cref="Time"/>.</summary>
    public double? Seconds { get; init; }

    public double? CpuUserPercent { get; init; }

    public double? CpuSystemPercent { get; init; }

    public double? CpuIoWaitPercent { get; init; }

    public double? ContextSwitchesPerSecond { get; init; }

    public double? MemoryUsedBytes { get; init; }

    public double? MemoryCachedBytes { get; init; }

    public double? MemoryTotalBytes { get; init; }

    public double? SwapUsedBytes { get; init; }

    public double? DiskReadBytesPerSecond { get; init; }

    public double? DiskWriteBytesPerSecond { get; init; }

    public double? DiskReadsPerSecond { get; init; }

    public double? DiskWritesPerSecond { get; init; }

    public double? NetworkReceivedBytesPerSecond { get; init; }

    public double? NetworkSentBytesPerSecond { get; init; }
}
