using SciTS.Glances;

namespace SciTS.Benchmark.SystemMetrics;

/// <summary>A figure that the report draws from the samples.</summary>
internal sealed record LoadFigure(string Title, string Unit, Func<SystemSample, double?> Of)
{
    private const double Mega = 1e6;
    private const double Giga = 1e9;

    public static LoadFigure Cpu { get; } =
        new("CPU, user and system", "% of all cores", s => s.CpuUserPercent + s.CpuSystemPercent);

    public static LoadFigure UserCpu { get; } = new("CPU, user", "% of all cores", s => s.CpuUserPercent);

    public static LoadFigure Memory { get; } =
        new("Memory used", "% of total", s => s.MemoryTotalBytes > 0 ? 100 * s.MemoryUsedBytes / s.MemoryTotalBytes : null);

    public static IReadOnlyList<LoadFigure> All { get; } =
    [
        new("I/O wait", "% of all cores", s => s.CpuIoWaitPercent),
        Memory,
        new("Swap used", "GB", s => s.SwapUsedBytes / Giga),
        Cpu,
        UserCpu,
        new("Context switches", "switches/s", s => s.ContextSwitchesPerSecond),
        new("Disk writes", "MB/s", s => s.DiskWriteBytesPerSecond / Mega),
        new("Disk write operations", "operations/s", s => s.DiskWritesPerSecond),
        new("Memory cached", "GB", s => s.MemoryCachedBytes / Giga),
        new("Disk reads", "MB/s", s => s.DiskReadBytesPerSecond / Mega),
        new("Disk read operations", "operations/s", s => s.DiskReadsPerSecond),
        new("Network received", "MB/s", s => s.NetworkReceivedBytesPerSecond / Mega),
        new("Network sent", "MB/s", s => s.NetworkSentBytesPerSecond / Mega),
    ];
}
